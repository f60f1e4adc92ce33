/** One pipeline's tiny demo under two settings, A and B, and what undisturbed commands make of them. */
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, relative } from "node:path";
import { expect } from "vitest";
import { isGuard } from "../../local/adapters/folders/drafts.js";
import { FolderObjects } from "../../local/adapters/folders/index.js";
import { collect } from "../../shared/collections/index.js";
import type { Demo, Pipeline } from "../../shared/define/pipeline.js";
import { sha256 } from "../../shared/digest/index.js";
import { brokenPromises } from "../simulation/invariants.js";
import { runCommand, type Sabotage } from "./command.js";

// Predicting starts worker processes, which only the built library can find.
const { match, predict, prepareDemo }: typeof import("../../local/index.js") = await import(
  new URL("../../dist/local/index.js", import.meta.url).href
);

/** Each B changes some of A's files, and leaves others stale. */
const CHANGES: Record<string, object> = {
  images: { maxImagesPerClass: 7, seed: 1 },
  shuffle: { shards: 3, seed: 1 },
  split: { splitSeed: 1, batchSize: 1 },
  embeddings: { dimensions: 5, maxLiftDrop: 1 },
  component: { ir: false, name: "variety" },
};

type Files = Record<string, string>;

export class Yard {
  readonly folder = realpathSync(mkdtempSync(join(tmpdir(), "trainyard-test-")));
  /** Holds the output and the state, so that a test can make it a disk of its own. */
  readonly disk = join(this.folder, "disk");
  readonly out = join(this.disk, "out");
  readonly home = join(this.disk, "home");
  private demo: Demo | undefined;
  /** The output's files after A, and then after B. */
  files: Record<"a" | "b", Files> = { a: {}, b: {} };
  momentsOfB = "";

  constructor(private readonly pipeline: Pipeline) {}

  async open() {
    this.demo = await prepareDemo(this.pipeline.name, join(this.folder, "input"), "tiny");
    await this.finish("a");
    this.files.a = this.look();
    cpSync(this.out, join(this.folder, "after-a"), { recursive: true });
    this.momentsOfB = (await this.finish("b")).moments;
    this.files.b = this.look();
  }

  close() {
    rmSync(this.folder, { recursive: true, force: true });
  }

  /** Leaves A's result in the output, and no state. */
  backToA() {
    mkdirSync(this.out, { recursive: true });
    for (const name of readdirSync(this.out)) rmSync(join(this.out, name), { recursive: true });
    rmSync(this.home, { recursive: true, force: true });
    cpSync(join(this.folder, "after-a"), this.out, { recursive: true });
  }

  run(settings: "a" | "b", sabotage?: Sabotage, home = this.home) {
    const { name, outputOption } = this.pipeline;
    const request = { ...this.demo?.request, ...(settings === "b" && CHANGES[name]), [outputOption]: this.out };
    return runCommand(this.folder, request, home, sabotage);
  }

  async finish(settings: "a" | "b", home = this.home) {
    const ended = await this.run(settings, undefined, home);
    expect(ended.status, ended.stderr).toBe(0);
    return ended;
  }

  /** Every file in the output, with a hash, and the current version's again under `current`. */
  look(): Files {
    const entries = existsSync(this.out) ? readdirSync(this.out, { recursive: true, withFileTypes: true }) : [];
    const paths = entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name));
    const pointer = join(this.out, "models/current.json");
    const current = existsSync(pointer) && `models/${JSON.parse(readFileSync(pointer, "utf8")).version}/`;
    const files: Files = {};
    // A kill can leave an empty guard, which stays until the next write to its folder.
    for (const path of paths.filter((one) => !isGuard(basename(one)))) {
      const name = relative(this.out, path);
      files[name] = fingerprint(path);
      if (current && name.startsWith(current)) files[name.replace(current, "current/")] = fingerprint(path);
    }
    return files;
  }

  /** What must hold at any moment: each visible file is all A's or all B's, no manifest lies, and a model answers. */
  async mustBeSound() {
    const { a, b } = this.files;
    const visible = Object.entries(this.look()).filter(([path]) => !basename(path).startsWith("."));
    const known = (path: string) => [a, b].map((files) => files[path.replace(/^models\/v\d+/, "current")]);
    expect(visible.filter(([path, hash]) => !known(path).includes(hash))).toEqual([]);
    expect(await brokenPromises(new FolderObjects(), this.out)).toEqual([]);
    const [command, , ...given] = this.demo?.next.command ?? [];
    if (command === "match") expect((await match(this.out, given)).matches).toHaveLength(10);
    if (command !== "predict") return;
    const answers = await collect(predict(this.out, given, { workers: 1 }));
    expect(answers.filter(({ predictions }) => predictions.length > 0)).toHaveLength(4);
  }
}

/** Reports and records hold times, so they need only be whole. */
function fingerprint(path: string): string {
  if (basename(path).startsWith(".trainyard-draft")) return "a draft";
  const bytes = readFileSync(path);
  if (path.endsWith(".html")) return bytes.toString().endsWith("</html>\n") ? "a whole page" : "half a page";
  const isRecord = /trainyard-manifest|models\/(current|v\d+\/manifest)\.json$/.test(path);
  return isRecord ? `a record of format ${JSON.parse(bytes.toString()).format}` : sha256(bytes);
}
