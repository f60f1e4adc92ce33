/** A job for each pipeline that can be made at any number of times its size. */
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import pMap from "p-map";
import { drawBeetle, KINDS } from "../functions/images/demo/draw.js";
import { writePlaylists } from "./embeddings-data.js";
import { pileupExample, smallExample, writeExamples } from "./shuffle-data.js";
import { writeFiles, writeTable } from "./split-data.js";

export interface ScaleJob {
  name: string;
  memoryMb: number;
  /** The command, which writes to `out`. */
  args: string;
  /** The figure in the outcome's counts that shows the whole input to have been read. */
  count: string;
  /** Writes the input, and gives the value which that figure must have. */
  write(folder: string, times: number): number | Promise<number>;
}

async function writeBeetles(folder: string, times: number): Promise<number> {
  const each = 125 * times;
  for (const kind of KINDS) {
    const label = join(folder, "photos", kind);
    mkdirSync(label, { recursive: true });
    const draw = async (at: number): Promise<void> =>
      writeFileSync(join(label, `${at}.jpg`), await drawBeetle(kind, at));
    await pMap(Array(each).keys(), draw, { concurrency: 4 });
  }
  return each * KINDS.length;
}

function shuffleOf(name: string, make: (index: number) => Buffer, records: number): ScaleJob {
  async function write(folder: string, times: number): Promise<number> {
    const writeOne = (at: number): Promise<void> =>
      writeExamples(join(folder, `in-${at}.tfrecord.gz`), make, at * records, records);
    await pMap(Array(times).keys(), writeOne, { concurrency: 2 });
    return records * times;
  }
  return { name: `shuffle: ${name}`, memoryMb: 600, args: "shuffle in-* --out out", count: "records", write };
}

function splitOf(name: string, flags: string, rows: number, make: (folder: string, rows: number) => void): ScaleJob {
  function write(folder: string, times: number): number {
    make(folder, rows * times);
    return rows * times;
  }
  const args = `split manifest.csv --destination out ${flags}`;
  return { name: `split: ${name}`, memoryMb: 600, args, count: "used", write };
}

function writeModules(folder: string, times: number): number {
  const names = Array.from({ length: 200 * times }, (_unused, at) => `score${at}`);
  for (const [at, name] of names.entries()) {
    const table = Array.from({ length: 100 }, (_unused, row) => `  { site: "site ${row}", weight: ${at + row} },\n`);
    const score = `export const ${name} = (row: number): number => table[row]?.weight ?? 0;\n`;
    writeFileSync(join(folder, `${name}.ts`), `const table = [\n${table.join("")}];\n${score}`);
  }
  const imports = names.map((name) => `import { ${name} } from "./${name}.js";\n`).join("");
  const main = `export default function scores(row: number): number[] {\n  return [${names}].map((one) => one(row));\n}\n`;
  writeFileSync(join(folder, "main.ts"), imports + main);
  return names.length + 1;
}

export const SCALE_JOBS: ScaleJob[] = [
  {
    name: "images: 500 pictures, to a model",
    memoryMb: 1000,
    args: "images photos --out out --backbone builtin --max-images-per-class 5000",
    count: "rows",
    write: writeBeetles,
  },
  shuffleOf("600 MB of pileups", pileupExample, 3880),
  shuffleOf("500,000 small records", smallExample, 500_000),
  splitOf("2,000 files", "--encoder bytes --batch-size 5", 2000, writeFiles),
  splitOf("a table of 100,000 rows", "--encoder table", 100_000, writeTable),
  {
    name: "embeddings: 1.2 million rows of 10,000 items",
    memoryMb: 2000,
    args: "embeddings rows.csv --out out",
    count: "rows",
    write: (folder, times) =>
      writePlaylists(join(folder, "rows.csv"), { rows: 1.2e6 * times, items: 1e4 * times, groups: 5e4 * times }),
  },
  {
    name: "component: 200 modules, to a bundle",
    // A compiler holds its whole source, so this is the size of the cloud function that compiles.
    memoryMb: 1024,
    args: "component main.ts --out out",
    count: "files",
    write: writeModules,
  },
];
