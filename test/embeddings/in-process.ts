/** Import this first. It lets whole runs happen in the test's own process, in simulated time, with the same figures. */
import { vi } from "vitest";
import type { checkInFreshProcess } from "../../functions/embeddings/load-check/index.js";

vi.mock("../../functions/embeddings/load-check/index.js", async () => {
  const { examine } = await import("../../functions/embeddings/load-check/examine.js");
  const { MemoryObjects } = await import("../simulation/memory-objects.js");
  const check: typeof checkInFreshProcess = async (objects, files, examination) => {
    // The real process gets copies too, so a fault of the storage is never taken for a fault of the files.
    const copies = new MemoryObjects();
    for (const uri of files.map((name) => `${examination.folder}/${name}`))
      await copies.write(uri, objects.stream(uri));
    const found = await examine(copies, examination);
    return "metrics" in found ? { ...found, metrics: { ...found.metrics, latency: 0.001 } } : found;
  };
  return { checkInFreshProcess: check };
});
