import "../simulation/serial.js";
import { expect, it } from "vitest";
import { currentVersion } from "../../shared/registry/index.js";
import { promote } from "../../shared/registry/promote.js";
import { outcomes, runPaths } from "../../shared/runs/record.js";
import { A, B, OUT, toyWorld } from "../simulation/toy/index.js";

it("a repeat of a run leaves a version that was promoted since in place, and says so", async () => {
  const world = await toyWorld();
  for (const request of [A, B]) await world.run(request);
  await promote(world.objects, OUT, "v1", false);

  const { id = "", reused } = await world.run(B);

  expect(reused).toBe(true);
  expect((await currentVersion(world.objects, OUT))?.version).toBe("v1");
  expect((await outcomes.read(world.objects, runPaths(world.settings, id).outcome)).warnings).toEqual([
    "v1 has since been made current, and stays so.",
  ]);
});

it("a run is done again when its pointer has been deleted", async () => {
  const world = await toyWorld();
  await world.run(A);
  await world.objects.delete(`${OUT}/models/current.json`);

  expect((await world.run(A)).reused).toBe(false);
  expect(await currentVersion(world.objects, OUT)).toBeDefined();
});
