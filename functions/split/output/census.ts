/** Counts of keys across the splits, in bounded memory. */

import { sum } from "../../../shared/collections/index.js";
import { compareText } from "../../../shared/text/index.js";
import { SPLITS, type Split } from "../encoders/encoder.js";
import { MAX_CLASSES } from "../limits.js";
import { crossesSplits, type Overlaps, type Spread } from "./overlaps.js";

export interface Census {
  keys: number;
  perSplit: Record<Split, number>;
  /** The keys with the most rows. */
  largest: Spread[];
  /** How many keys are in more than one split, and the first few of them. */
  crossing: number;
  examples: Spread[];
}

const SHOWN = 200;
const EXAMPLES = 10;

export const rowsIn = ({ rows }: Spread): number => rows.train + rows.validation + rows.test;

export function largestOf(spreads: Spread[]): Spread[] {
  return spreads.sort((a, b) => rowsIn(b) - rowsIn(a) || compareText(a.key, b.key)).slice(0, SHOWN);
}

export async function takeCensus(overlaps: Overlaps): Promise<Census> {
  const census: Census = {
    keys: 0,
    perSplit: { train: 0, validation: 0, test: 0 },
    largest: [],
    crossing: 0,
    examples: [],
  };
  for await (const spreads of overlaps.spreads()) {
    census.keys += spreads.length;
    for (const split of SPLITS) census.perSplit[split] += sum(spreads.map(({ rows }) => Math.sign(rows[split])));
    const smallest = census.largest[SHOWN - 1];
    const larger = spreads.filter((spread) => !smallest || rowsIn(spread) > rowsIn(smallest));
    census.largest = largestOf([...census.largest, ...larger]);
    const crossing = spreads.filter(crossesSplits);
    census.crossing += crossing.length;
    census.examples = [...census.examples, ...crossing].slice(0, EXAMPLES);
  }
  return census;
}

/** Labels are few as a rule, so they are counted in memory. Past a limit they are values rather than classes. */
export class LabelCounts {
  private byLabel: Map<string, Spread> | undefined = new Map();

  add(label: string, split: Split): void {
    if (label === "" || !this.byLabel) return;
    const spread = this.byLabel.get(label) ?? { key: label, rows: { train: 0, validation: 0, test: 0 }, ids: {} };
    spread.rows[split]++;
    if (this.byLabel.set(label, spread).size > MAX_CLASSES) this.byLabel = undefined;
  }

  all(): Spread[] {
    return [...(this.byLabel?.values() ?? [])].sort((a, b) => compareText(a.key, b.key));
  }
}
