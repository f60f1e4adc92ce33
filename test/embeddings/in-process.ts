/** Import this first. It lets whole runs happen in the test's own process, in simulated time, with the same figures. */
import { vi } from "vitest";
import type { checkInFreshProcess } from "../../functions/embeddings/load-check/index.js";

vi.mock("../../functions/embeddings/load-check/index.js", async () => {
  const { examine } = await import("../../functions/embeddings/load-check/examine.js");
  const check: typeof checkInFreshProcess = async (objects, _files, examination) => {
    const found = await examine(objects, examination);
    return "metrics" in found ? { ...found, metrics: { ...found.metrics, latency: 0.001 } } : found;
  };
  return { checkInFreshProcess: check };
});
