import type { Cosines } from "../maths/cosines.js";
import { seededRandom } from "../maths/random.js";
import type { Nearest } from "./nearest.js";
import { examiner } from "./quality.js";
import type { Matcher } from "./types.js";

const GATE_QUERIES = 1000;

export function matcherOf(
  facts: Pick<Matcher, "kind" | "ids" | "warnings">,
  cosines: Cosines,
  nearest: Nearest,
): Matcher {
  const positions = new Map<string, number>();
  for (const [item, id] of facts.ids.entries()) positions.set(id, item);
  const find = (ids: readonly string[]): { items: number[]; unknown: string[] } => {
    const items: number[] = [];
    const unknown = new Set<string>();
    for (const id of ids) {
      const item = positions.get(id);
      if (item === undefined) unknown.add(id);
      else items.push(item);
    }
    return { items, unknown: [...unknown] };
  };
  return {
    ...facts,
    dimensions: cosines.vectors.dimensions,
    has: (id) => positions.has(id),
    lookup(ids) {
      const { items, unknown } = find(ids);
      return { vector: cosines.mean(items), unknown };
    },
    match(ids, show) {
      const { items, unknown } = find(ids);
      const query = cosines.direction(items);
      if (!query || !(show >= 1)) return { matches: [], unknown };
      const own = new Set(items);
      const size = Math.min(Math.floor(show) + own.size, facts.ids.length);
      const matches = nearest(query, size, own.size > 1)
        .filter(({ item }) => !own.has(item))
        .slice(0, show)
        .map(({ item, score }) => ({ id: facts.ids[item] as string, score: Math.max(-1, Math.min(1, score)) }));
      return { matches, unknown };
    },
    measure: (seed) => examiner(cosines, GATE_QUERIES, seededRandom(seed, "gate"))(nearest),
  };
}
