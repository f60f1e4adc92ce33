import "../simulation/serial.js";
import { describe, expect, it } from "vitest";
import { once } from "../simulation/plans.js";
import { A, B, OUT, textsIn, toyWorld } from "../simulation/toy/index.js";

const COPY = "/output/copy.txt";

describe("results that share a folder", () => {
  it("leave each other's files alone, and each drops its own stale ones", async () => {
    const world = await toyWorld();
    await world.run({ ...A, part: "one" });
    await world.run({ ...A, part: "two" });
    await world.run({ ...B, part: "two" });

    expect(Object.keys(await textsIn(world, `${OUT}/one`))).toHaveLength(5);
    expect(Object.keys(await textsIn(world, `${OUT}/two`))).toEqual(["cat.txt", "dog.txt", "fox.txt"]);
  });

  it("are each reused", async () => {
    const world = await toyWorld();
    for (const part of ["one", "two"]) await world.run({ ...A, part });

    for (const part of ["one", "two"]) expect((await world.run({ ...A, part })).reused).toBe(true);
  });

  it("replace the paths that they name, unless another part lists them", async () => {
    const world = await toyWorld();
    await world.run({ ...A, part: "one" });
    await world.run({ ...B, part: "two", replaces: ["words/mine.txt", "one/ant.txt"] });

    const texts = await textsIn(world, OUT);
    expect(texts).not.toHaveProperty(["words/mine.txt"]);
    expect(texts["one/ant.txt"]).toBe("ant");
  });
});

describe("a file outside the destination", () => {
  it("is written again when something of the same size has taken its place", async () => {
    const world = await toyWorld();
    await world.run({ ...B, copy: COPY });
    expect((await world.run({ ...B, copy: COPY })).reused).toBe(true);
    await world.objects.write(COPY, "cat?\ndog?\nfox?");

    expect((await world.run({ ...B, copy: COPY })).reused).toBe(false);
    expect(String(await world.objects.read(COPY))).toBe("cat!\ndog!\nfox!");
  });

  it("is safe from an abandoned run that froze as it wrote there, and thaws after the next", async () => {
    const world = await toyWorld(
      once("write", /commit copy .*copy\.txt/, { name: "execution dies under a frozen worker" }),
    );
    world.start("toy", { ...A, copy: COPY });
    await world.timeline.runUntil(() => world.isIdle());
    await world.run({ ...B, copy: COPY });
    await world.settle();

    expect(world.fired).toContain("thaw after the run ended");
    expect(String(await world.objects.read(COPY))).toBe("cat!\ndog!\nfox!");
  });

  it("stays when a later run does not ask for it", async () => {
    const world = await toyWorld();
    await world.run({ ...B, copy: COPY });
    await world.run(A);

    expect(String(await world.objects.read(COPY))).toBe("cat!\ndog!\nfox!");
  });
});
