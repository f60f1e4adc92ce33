import { messageOf } from "../../../shared/errors/index.js";
import type { ObjectReader } from "../../../shared/ports/objects.js";
import { openIndex } from "../search/index.js";
import type { Matcher } from "../search/types.js";
import type { Examination, LoadCheck, Probe } from "./protocol.js";

const SHOWN = 10;
const TOLERANCE = 1e-3;

/** Opens stored files as a server would, checks its answers, and measures its recall and latency. */
export async function examine(objects: ObjectReader, { folder, items, probes, seed }: Examination): Promise<LoadCheck> {
  try {
    const matcher = await openIndex(objects, folder);
    if (matcher.ids.length !== items) return { failure: `they hold ${matcher.ids.length} of ${items} items.` };
    const [problem] = probes.flatMap((probe) => problemWith(matcher, probe) ?? []);
    if (problem) return { failure: problem };
    const metrics = { index: matcher.kind, ...matcher.measure(seed) };
    return { answered: probes.length, metrics, warnings: [...matcher.warnings] };
  } catch (error) {
    return { failure: messageOf(error) };
  }
}

function problemWith(matcher: Matcher, { id, vector }: Probe): string | undefined {
  const stored = matcher.lookup([id]).vector;
  if (vector.some((value, at) => value !== stored[at])) return `the vector of "${id}" is not the one that was trained.`;
  const { matches } = matcher.match([id], SHOWN);
  if (matches.length === 0) return `"${id}" has no matches.`;
  const wrong = matches.find(
    (match) =>
      match.id === id || !(Math.abs(match.score - cosine(stored, matcher.lookup([match.id]).vector)) < TOLERANCE),
  );
  return wrong && `"${id}" was matched wrongly with "${wrong.id}".`;
}

function cosine(a: Float32Array, b: Float32Array): number {
  const dot = a.reduce((total, value, at) => total + value * (b[at] ?? 0), 0);
  return dot === 0 ? 0 : dot / (Math.hypot(...a) * Math.hypot(...b));
}
