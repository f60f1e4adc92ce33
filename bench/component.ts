import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { OCI } from "../shared/containers/media-types.js";
import { type Buildah, openBuildah, pushNodeImage, startDockerRegistry } from "./component-tools.js";
import { type Figure, type Measurement, measure, median, ROOT } from "./measure.js";

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 5);

/** The function, whose one changing line is its last. */
function sourceFor(round: number): string {
  return `/** Scores how evenly a survey's sightings are spread over its species. */
export default function evenness(counts: number[], natural = true): number {
  const total = counts.reduce((sum, count) => sum + count, 0);
  const log = natural ? Math.log : Math.log2;
  const entropy = counts.reduce((sum, count) => sum - (count / total) * log(count / total), 0);
  return Number(entropy.toFixed(${round + 1}));
}
`;
}

/**
 * Each round changes one line. Trainyard goes from that source to a pushed image. Buildah then builds the Dockerfile and
 * the bundle that Trainyard wrote, with its layer cache on and the base already pulled, and pushes to a registry of its own.
 */
export async function componentBench(folder: string): Promise<Figure[]> {
  const buildah = await openBuildah(join(folder, "buildah"));
  const ours = await startDockerRegistry(join(folder, "ours"));
  const theirs = await startDockerRegistry(join(folder, "theirs"));
  try {
    const base = `${ours.address}/node:base`;
    await pushNodeImage(buildah, join(folder, "base"), base);
    mkdirSync(join(folder, "function"));
    const command = [`${ROOT}dist/cli/main.js`, "component", "function/evenness.ts", "--out", "out", "--json"];
    command.push("--base-image", base, "--target-image", `${ours.address}/evenness:v1`);
    const trainyard = (): Promise<Measurement> => measure(process.execPath, command, folder, buildah.env);

    const seconds = { ours: [] as number[], peer: [] as number[], repeat: [] as number[] };
    const uploads: Array<{ count: number; bytes: number; isExact: boolean }> = [];
    // The first round only fills the caches and the registries.
    for (let round = 0; round <= ROUNDS; round++) {
      writeFileSync(join(folder, "function/evenness.ts"), sourceFor(round));
      await ours.takeUploads();
      const mine = await trainyard();
      const sent = await ours.takeUploads();
      const peer = await buildAndPush(buildah, folder, `${theirs.address}/evenness:v1`);
      if (round === 0) continue;
      seconds.ours.push(mine.seconds);
      seconds.peer.push(peer);
      seconds.repeat.push((await trainyard()).seconds);
      const changed = await changedBlobs(`http://${ours.address}/v2/evenness/manifests/v1`);
      const isExact = sent.length === changed.length && changed.every(({ digest }) => sent.includes(digest));
      uploads.push({ count: sent.length, bytes: changed.reduce((total, { size }) => total + size, 0), isExact });
    }

    const ratio = median(seconds.peer) / median(seconds.ours);
    const show = (values: number[]): string =>
      `${median(values).toFixed(2)} s (${values.map((one) => one.toFixed(2)).join(", ")})`;
    return [
      { name: "One changed line to a pushed image: Trainyard", value: show(seconds.ours) },
      { name: `  buildah (${buildah.driver}), given the bundle`, value: show(seconds.peer) },
      { name: "  Ratio", value: `${ratio.toFixed(2)}x`, target: "faster", met: ratio > 1 },
      {
        name: "  Blobs that the registry received",
        value: `${Math.max(...uploads.map(({ count }) => count))}, of ${median(uploads.map(({ bytes }) => bytes))} bytes`,
        target: "the new layer and configuration alone",
        met: uploads.every(({ isExact }) => isExact),
      },
      { name: "  The same command again", value: show(seconds.repeat) },
    ];
  } finally {
    await Promise.all([ours.stop(), theirs.stop()]);
  }
}

async function buildAndPush({ env }: Buildah, folder: string, image: string): Promise<number> {
  const build = await measure(
    "buildah",
    ["build", "--layers", "--tls-verify=false", `--tag=${image}`, "out"],
    folder,
    env,
  );
  const push = await measure("buildah", ["push", "--tls-verify=false", image], folder, env);
  return build.seconds + push.seconds;
}

type Blob = { digest: string; size: number };

/** An image's last layer and its configuration. */
async function changedBlobs(manifestUrl: string): Promise<Blob[]> {
  const reply = await fetch(manifestUrl, { headers: { accept: OCI.manifest } });
  const { config, layers } = (await reply.json()) as { config: Blob; layers: Blob[] };
  return [...layers.slice(-1), config];
}
