import { describe, expect, it } from "vitest";
import { component } from "../../functions/component/pipeline.js";
import { SIMULATED_BASE, yardOf } from "../simulation/image-ports.js";
import { worldOf } from "../simulation/simulate.js";
import { textsIn } from "../simulation/toy/index.js";
import { type Files, zipOf } from "./support.js";

const OUT = "/output/step";
const FILES = {
  "component.ts": `import { type Size, scale } from "./scale.js";
    import type { Unit } from "./unit.js";
    /** <b>Scales</b> */
    export default (size: Size, unit: Unit): number => scale(size);`,
  "scale.ts": "export type Size = number; export const scale = (size: Size) => size * 2;",
  "unit.ts": 'export type Unit = "m";',
};
const PUSHED = { targetImage: "registry.test/step:v1", baseImage: SIMULATED_BASE };

async function start(objects: Files = {}) {
  const world = await worldOf({ pipelines: [component], objects });
  const run = async (files: Files, options: object = {}) => {
    await world.objects.write("/source/a.zip", zipOf(files));
    return world.run({ pipeline: "component", source: "/source/a.zip", out: OUT, ...options });
  };
  return { world, run, output: () => textsIn(world, OUT) };
}

describe("a run", () => {
  it("is another when an import, an imported type or the base image changes, and otherwise the same", async () => {
    const { world, run } = await start();
    const idOf = async (changed: Files) => (await run({ ...FILES, ...changed }, PUSHED)).id;

    const first = await idOf({});
    expect(await idOf({ "notes.md": "Not imported" })).toBe(first);
    const others = [
      await idOf({ "scale.ts": FILES["scale.ts"].replace("2", "3") }),
      await idOf({ "unit.ts": 'export type Unit = "m" | "km";' }),
    ];
    yardOf(world).registry.putImage("node", "base", { layers: ["a newer base"] });
    expect(new Set([first, ...others, await idOf({})]).size).toBe(4);
  });

  it("names the image by the digest that the registry has, in both formats", async () => {
    const { world, run, output } = await start();
    await run(FILES, { ...PUSHED, ir: true });

    const image = `registry.test/step@${yardOf(world).registry.manifest("step", "v1")?.digest}`;
    expect(await output()).toMatchObject({
      "component.yaml": expect.stringContaining(`image: "${image}"`),
      "component.ir.yaml": expect.stringContaining(`image: "${image}"`),
      "image.txt": `${image}\n`,
      Dockerfile: expect.stringContaining(`${SIMULATED_BASE}@sha256:`),
      "report.html": expect.stringContaining("<p>&lt;b&gt;Scales&lt;/b&gt;</p>"),
    });
  });

  it("names the target, and pushes nothing, with --builder none", async () => {
    const { world, run, output } = await start();
    await run(FILES, { ...PUSHED, builder: "none" });

    expect((await output())["component.yaml"]).toContain('image: "registry.test/step:v1"');
    expect(yardOf(world).registry.manifest("step", "v1")).toBeUndefined();
  });

  it("leaves the earlier output as it was when the build fails", async () => {
    const { run, output } = await start();
    await run(FILES, PUSHED);
    const before = await output();

    const changed = { ...FILES, "unit.ts": 'export type Unit = "km";' };
    const { error } = await run(changed, { ...PUSHED, platform: "linux/s390x" });
    expect(error?.message).toContain("linux/s390x");
    expect((await run({ Dockerfile: "FROM scratch\nRUN false" }, PUSHED)).error?.code).toBe("build-failed");
    expect(await output()).toEqual(before);
  });

  it("yields only an image for a Dockerfile", async () => {
    const { run, output } = await start({ [`${OUT}/Dockerfile`]: "the user's" });
    await run({ Dockerfile: "FROM scratch" }, PUSHED);

    expect(Object.keys(await output())).toEqual(["Dockerfile", "image.txt", "report.html", "trainyard-manifest.json"]);
  });

  it.each([
    [FILES, {}, `${OUT}/Dockerfile exists`],
    [{ Dockerfile: "FROM scratch" }, {}, "yields only an image"],
    [{ Dockerfile: "FROM scratch" }, { ...PUSHED, ir: true }, "--ir is for a function"],
    [FILES, { out: "/source/a.zip" }, "needs a folder"],
  ])("is refused before it touches the user's files (%#)", async (files, options, message) => {
    const { run, output } = await start({ [`${OUT}/Dockerfile`]: "the user's" });

    expect((await run(files, options)).error?.message).toContain(message);
    expect(await output()).toEqual({ Dockerfile: "the user's" });
  });
});
