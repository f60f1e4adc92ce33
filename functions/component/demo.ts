import type { Demo } from "../../shared/define/pipeline.js";
import { join } from "../../shared/locations/index.js";
import type { Objects } from "../../shared/ports/objects.js";

const FILES = {
  "package.json": '{ "private": true, "type": "module" }\n',
  "diversity.ts": `import type { Integer } from "trainyard";
import { shannon, simpson } from "./indices.js";

interface Diversity {
  /** How many species were seen often enough. */
  richness: Integer;
  score: number;
}

/**
 * Measures how diverse a survey's species are.
 * @param counts How often each species was seen.
 * @param index The measure to use.
 * @param minCount Leave out a species that was seen less often than this.
 */
export default function diversity(
  counts: Record<string, Integer>,
  index: "shannon" | "simpson" = "shannon",
  minCount: Integer = 1,
): Diversity {
  const kept = Object.values(counts).filter((count) => count >= minCount);
  const total = kept.reduce((sum, count) => sum + count, 0);
  const shares = kept.map((count) => count / total);
  return { richness: kept.length, score: index === "shannon" ? shannon(shares) : simpson(shares) };
}
`,
  "indices.ts": `export const shannon = (shares: number[]) => shares.reduce((sum, share) => sum - share * Math.log(share), 0);
export const simpson = (shares: number[]) => shares.reduce((rest, share) => rest - share * share, 1);
`,
};

/** Writes a small function with an import. No image is built, as that would need a registry. */
export async function demo(objects: Objects, folder: string): Promise<Demo> {
  const [project, out] = [join(folder, "function"), join(folder, "component")];
  for (const [name, text] of Object.entries(FILES)) {
    if (!(await objects.stat(join(project, name)))) await objects.write(join(project, name), text);
  }
  return {
    request: { pipeline: "component", source: join(project, "diversity.ts"), out, ir: true, builder: "none" },
    next: {
      title: "Running the function as its container would",
      program: "node",
      command: [
        join(out, "main.mjs"),
        "--counts",
        '{"wren":6,"robin":6,"owl":1}',
        "--index",
        "simpson",
        "--min-count",
        "2",
      ],
    },
  };
}
