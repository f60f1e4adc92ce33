/** A run of each pipeline, in the simulation, whose locations are the same on every machine. */
import "../../embeddings/in-process.js";
import sharp from "sharp";
import { expect, it } from "vitest";
import { pipelines } from "../../../functions/index.js";
import type { ObjectContent, Precondition } from "../../../shared/ports/objects.js";
import { zipOf } from "../../component/support.js";
import { csvOf, playlists } from "../../embeddings/support.js";
import { draw, seeded } from "../../images/model/drawings.js";
import { classifier, network } from "../../images/model/networks.js";
import { examples, gzipped, info } from "../../shuffle/support.js";
import type { Execution } from "../../simulation/execution.js";
import { SIMULATED_BASE } from "../../simulation/image-ports.js";
import { MemoryObjects } from "../../simulation/memory-objects.js";
import { worldOf } from "../../simulation/simulate.js";
import { tempFolder } from "../../support/folders.js";
import { type Change, documentName, type History, pack, written } from "../history.js";
import { COMMIT, filesIn, keep } from "./keep.js";
import { restTablesIn } from "./tables.js";

const out = "/output/result";
const six = [0, 1, 2, 3, 4, 5];
const random = seeded(1);
const raw = { width: 40, height: 40, channels: 3 } as const;
const photos = six.flatMap((at) =>
  (["red", "blue"] as const).map(async (label) => [
    `/source/photos/${label}/${at}.jpg`,
    await sharp(draw(label, 40, random), { raw })
      .jpeg({ quality: 30 })
      .toBuffer(),
  ]),
);

const RUNS: Array<[History["request"], Record<string, string | Uint8Array>]> = [
  [
    { pipeline: "images", source: "/source/photos", backbone: "/source/net.onnx", out, minImagesPerClass: 4 },
    { ...Object.fromEntries(await Promise.all(photos)), "/source/net.onnx": await network(classifier) },
  ],
  [
    { pipeline: "shuffle", inputPatternList: ["/source/a.gz"], out, shards: 2 },
    { "/source/a.gz": gzipped(examples(10)), "/source/a.gz.example_info.json": info([8, 8, 2]) },
  ],
  [
    { pipeline: "split", manifest: "/source/all.csv", destination: out, encoder: "bytes", exactShares: true },
    {
      "/source/all.csv": ["id,path", ...six.map((at) => `r${at},${at}.bin`), "gone,gone.bin"].join("\n"),
      ...Object.fromEntries(six.map((at) => [`/source/${at}.bin`, `content ${at}`])),
    },
  ],
  [
    {
      ...{ pipeline: "embeddings", source: "/source/plays.csv", itemNames: "/source/titles.csv", out },
      ...{ minItemFrequency: 2, dimensions: 4 },
    },
    { "/source/plays.csv": csvOf(playlists()), "/source/titles.csv": "id,title\n0-0,First\n" },
  ],
  [
    { pipeline: "component", source: "/source/f.zip", out, baseImage: SIMULATED_BASE, builder: "none" },
    { "/source/f.zip": zipOf({ "twice.ts": "export default (x: number): number => x * 2;" }) },
  ],
];

it.for(RUNS)("keeps a run of $pipeline", async ([request, objects]) => {
  const changes: Change[] = [];
  class Recording extends MemoryObjects {
    override async write(uri: string, content: ObjectContent, precondition?: Precondition) {
      await super.write(uri, content, precondition);
      changes.push(written(uri, await this.read(uri)));
    }
    override async delete(uri: string, precondition?: Precondition) {
      await super.delete(uri, precondition);
      changes.push({ uri });
    }
  }
  const world = await worldOf({ pipelines, objects, store: Recording });
  const tables = tempFolder();
  restTablesIn(tables, world);
  // Executions are numbered, and the one that takes this run up must not have the same name.
  for (let at = 0; at < 99; at++) world.executions.set(`earlier-${at}`, { state: "succeeded" } as Execution);
  const { id = "", outcome, error } = await world.run(request);
  expect(error ?? outcome).toMatchObject({ status: "succeeded" });

  const { version = 0 } = pipelines.find(({ name }) => name === request.pipeline) ?? {};
  const history: History = { request, version, id, changes, tables: filesIn(tables) };
  keep(`${COMMIT}/${request.pipeline}.json.br`, pack(history));
  // This one is written in pieces, and not through its format.
  const streamed = changes.find(({ uri }) => uri === `${out}/manifest.json`)?.text;
  if (streamed) keep(`documents/${documentName("manifest of records", JSON.parse(streamed).format)}`, streamed);
});
