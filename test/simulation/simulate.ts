import { isDeepStrictEqual } from "node:util";
import { sha256 } from "../../shared/digest/index.js";
import type { Plan } from "./faults.js";
import type { Setup } from "./setup.js";
import { type Request, World } from "./world.js";

export interface Scenario extends Setup {
  /** What is there at the start, by location: inputs under /source, and the user's own files under /output. */
  objects: Record<string, string | Uint8Array>;
  /** Run one after another. */
  requests: readonly Request[];
  /** Records of work that costs money. Faults must not add to how often these are written. */
  paidFor?: RegExp;
}

export interface Simulated {
  world: World;
  /** Everything that must not depend on faults. */
  result: Record<string, unknown>;
}

export async function worldOf(scenario: Setup & Pick<Scenario, "objects">, plan?: Plan): Promise<World> {
  const world = new World(scenario, plan);
  for (const [uri, content] of Object.entries(scenario.objects)) await world.objects.write(uri, content);
  return world;
}

export async function simulate(scenario: Scenario, plan?: Plan): Promise<Simulated> {
  const world = await worldOf(scenario, plan);
  const result: Record<string, unknown> = {};
  for (const [index, request] of scenario.requests.entries()) {
    const { id, outcome, error } = await world.run(request);
    result[`request ${index}`] = { id, outcome, error };
    // A later request would hide what this one left wrong. A late attempt may hold a hidden lease for a moment.
    for (const [uri, content] of await filesIn(world))
      if (!uri.includes("/.")) result[`${uri} after request ${index}`] = content;
  }
  await world.settle();
  for (const [uri, content] of await filesIn(world)) result[uri] = content;
  const records = world.writes.map(({ location }) => location).filter((uri) => scenario.paidFor?.test(uri));
  result["paid for"] = [...records, ...world.purchases];
  return { world, result };
}

async function filesIn({ objects, output }: World): Promise<Array<[string, string]>> {
  const files: Array<[string, string]> = [];
  for await (const { uri } of objects.list(output)) files.push([uri, comparable(uri, await objects.read(uri))]);
  return files;
}

/** Times and tokens are all that may differ between two runs of one request. */
function comparable(uri: string, bytes: Buffer): string {
  if (!/\.(json|html)$/.test(uri)) return sha256(bytes);
  return bytes
    .toString()
    .replace(/\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d\.\d+Z)?/g, "TIME")
    .replace(/("token": ?)"\w+"/, "$1TOKEN");
}

/** Shows two values from just before where they part. */
function contrast(found: unknown, expected: unknown): string {
  const [a = "", b = ""] = [found, expected].map((one) => JSON.stringify(one)?.replace(/\\n\s*|\\/g, "") ?? "missing");
  let same = 0;
  while (same < a.length && a[same] === b[same]) same++;
  return [a, b].map((text) => text.slice(Math.max(0, same - 60), same + 240)).join(", not ");
}

/** How a run under faults fell short of the fault-free one. */
export function shortfalls({ world, result }: Simulated, { result: expected }: Simulated): string[] {
  const differing = Object.keys({ ...expected, ...result }).filter(
    (key) => !isDeepStrictEqual(result[key], expected[key]),
  );
  return [...world.problems, ...differing.map((key) => `${key} is ${contrast(result[key], expected[key])}`)];
}
