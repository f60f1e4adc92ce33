import "../simulation/serial.js";
import { describe, expect, it } from "vitest";
import { type Fault, kindOf, type Plan } from "../simulation/faults.js";
import { aimedPlan, once, writeRounds } from "../simulation/plans.js";
import { A, B, interrupt, OUT, textsIn, toyWorld } from "../simulation/toy/index.js";
import type { World } from "../simulation/world.js";

const MANIFEST = "trainyard-manifest.json";
const AFTER_B = {
  "list.txt": "cat!\ndog!\nfox!",
  "words/cat.txt": "cat!",
  "words/dog.txt": "dog!",
  "words/fox.txt": "fox!",
  "words/mine.txt": "the user's",
};

async function committedFiles(world: World): Promise<Record<string, string>> {
  const entries = Object.entries(await textsIn(world, OUT));
  return Object.fromEntries(entries.filter(([path]) => !path.startsWith("models/") && path !== MANIFEST));
}

describe("a commit", () => {
  it("replaces its own files, deletes its stale ones, and leaves the user's", async () => {
    const world = await toyWorld();
    for (const request of [A, B]) await world.run(request);
    expect(await committedFiles(world)).toEqual(AFTER_B);
  });

  it("shows no manifest while it is half done, and then rolls forward", async () => {
    const world = await toyWorld();
    await world.run(A);
    await interrupt(world, B, /commit copy .*words/);
    expect(await textsIn(world, OUT)).not.toHaveProperty([MANIFEST]);
    await world.run(B);
    expect(await committedFiles(world)).toEqual(AFTER_B);
  });

  it("clears away what an abandoned commit had moved in", async () => {
    const world = await toyWorld();
    await interrupt(world, A, /commit copy .*list\.txt/);
    expect(await committedFiles(world)).toHaveProperty(["words/ant.txt"]);
    await world.run(B);
    expect(await committedFiles(world)).toEqual(AFTER_B);
  });

  it("leaves no journal when it stops after the manifest and its result is then reused", async () => {
    const world = await toyWorld();
    await interrupt(world, B, /commit copy .*trainyard-manifest/);
    // With its state there, the run would be resumed instead.
    for await (const { uri } of world.objects.list("/state")) await world.objects.delete(uri);
    expect((await world.run(B)).reused).toBe(true);
    expect(await committedFiles(world)).toEqual(AFTER_B);
  });

  it("is safe from an abandoned run that thaws later, at whichever write that run froze", async () => {
    const alone = await toyWorld();
    await alone.run(A);
    for (const target of writeRounds(alone.trace).flat()) {
      const world = await toyWorld(
        aimedPlan([{ ...target, request: -1 }], { name: "execution dies under a frozen worker" }).plan,
      );
      world.start("toy", A);
      await world.timeline.runUntil(() => world.isIdle());
      const { id, outcome } = await world.run(B);
      await world.settle();

      const texts = await textsIn(world, OUT);
      const at = `${target.actor} ${target.operation} ${target.location}`;
      expect(world.fired, at).toContain("thaw after the run ended");
      expect(world.problems, at).toEqual([]);
      expect(await committedFiles(world), at).toEqual(AFTER_B);
      expect(texts[MANIFEST], at).toContain(id);
      expect(texts["models/current.json"], at).toContain(outcome?.outputs.version);
      expect(texts[`models/${outcome?.outputs.version}/model.txt`], at).toBe(AFTER_B["list.txt"]);
    }
  });

  it.for(["?", "??"])("leaves the earlier result whole when a file is lost, of any size: %s", async (suffix) => {
    const world = await toyWorld();
    await world.run(B);
    const C = { ...B, suffix };
    await interrupt(world, C, /toy-publish write-if .*steps/);
    for await (const { uri } of world.objects.list("/scratch"))
      if (uri.endsWith("list.txt")) await world.objects.delete(uri);
    expect((await world.run(C)).error?.code).toBe("not-found");
    expect(await committedFiles(world)).toEqual(AFTER_B);
    await world.run(C);
    expect((await committedFiles(world))["list.txt"]).toBe(`cat${suffix}\ndog${suffix}\nfox${suffix}`);
  });

  it("replaces a file that it did not write only under --force", async () => {
    const world = await toyWorld(undefined, { [`${OUT}/list.txt`]: "shopping" });
    expect((await world.run(B)).error).toMatchObject({ kind: "input", code: "output-in-use" });
    expect(await committedFiles(world)).toEqual({ "list.txt": "shopping", "words/mine.txt": "the user's" });
    await world.run({ ...B, force: true });
    expect(await committedFiles(world)).toEqual(AFTER_B);
  });

  it.for(["../keep.txt", "/output/keep.txt"])("refuses a manifest that lists %s", async (path) => {
    const world = await toyWorld(undefined, { "/output/keep.txt": "kept" });
    await world.run(A);
    const text = (await textsIn(world, OUT))[MANIFEST] ?? "";
    await world.objects.write(`${OUT}/${MANIFEST}`, text.replace("words/ant.txt", path));
    expect((await world.run({ ...B, force: true })).error?.code).toBe("damaged-file");
    expect((await textsIn(world, "/output"))["keep.txt"]).toBe("kept");
  });

  it.for(["/output/keep.txt", "/scratch/../output/keep.txt"])(
    "does not delete %s because a journal names it",
    async (staged) => {
      const journal = JSON.stringify({ format: 1, execution: "toy/other", token: "other", staged, paths: [] });
      const world = await toyWorld(undefined, { [staged]: "kept", [`${OUT}/.trainyard-commit.json`]: journal });
      await world.run(B);
      expect(await committedFiles(world)).toEqual(AFTER_B);
      expect(await world.objects.stat(staged)).toBeDefined();
    },
  );
});

describe("a step that stalls, and then writes again a file that has been moved in", () => {
  const freeze = (at: RegExp, until?: RegExp): Plan => {
    const fault: Fault = { name: "worker freezes", thawAfter: (write) => until?.test(kindOf(write)) ?? false };
    return once("write", at, fault);
  };
  const [WRITING, MOVING] = [/toy-publish write .*list\.txt/, /commit copy .*list\.txt/];

  async function afterBoth(plan: Plan): Promise<Record<string, string>> {
    const world = await toyWorld(plan);
    for (const request of [A, B]) expect((await world.run(request)).error).toBeUndefined();
    await world.settle();
    expect(world.problems).toEqual([]);
    return committedFiles(world);
  }

  it("gives nothing to a commit that stalled before", async () => {
    const [step, commit] = [freeze(WRITING), freeze(MOVING)];
    expect(await afterBoth((site) => step(site) ?? commit(site))).toEqual(AFTER_B);
  });

  it("gives nothing to a commit that sees the file and stalls, while another finishes without it", async () => {
    const step = freeze(WRITING, /commit delete .*list\.txt/);
    const first = freeze(/commit copy .*trainyard-manifest/, /commit write-if .*trainyard-commit/);
    const second = freeze(MOVING);
    const plan: Plan = (site) => step(site) ?? (site.invocation.endsWith("#1") ? first(site) : second(site));
    expect(await afterBoth(plan)).toEqual(AFTER_B);
  });

  it("does not stop a commit that had seen the first copy", async () => {
    const step = freeze(WRITING, /commit write-if .*trainyard-commit/);
    expect(await afterBoth(step)).toEqual(AFTER_B);
  });
});

describe("a step that stalls until a later run has ended", () => {
  it("cannot publish its model again", async () => {
    const world = await toyWorld(once("write", /toy-publish write .*model\.txt/, { name: "worker freezes" }));
    for (const request of [A, B]) await world.run(request);
    const before = await textsIn(world, OUT);
    await world.settle();
    expect(world.logs.at(-1)).toMatchObject({ function: "toy-publish", code: "superseded" });
    expect(await textsIn(world, OUT)).toEqual(before);
  });
});
