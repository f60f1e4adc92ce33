import { sum } from "../../../shared/collections/index.js";
import { InputError } from "../../../shared/errors/index.js";
import { compareText, formatNumber } from "../../../shared/text/index.js";
import { SPLITS, type Split } from "../encoders/encoder.js";
import { MAX_EXACT_UNITS } from "../limits.js";

/** Deals whole units, each a group or a row without one, so that the splits come as near their shares as they can. */
export class ExactShares {
  /** Rows by their unit's hash. */
  private readonly units = new Map<string, number>();
  private readonly held = { train: 0, validation: 0, test: 0 };

  /** Counts a row whose split is settled already. */
  hold(split: Split): void {
    this.held[split]++;
  }

  add(unit: string): void {
    if (this.units.set(unit, (this.units.get(unit) ?? 0) + 1).size <= MAX_EXACT_UNITS) return;
    const limit = `${formatNumber(MAX_EXACT_UNITS)} groups or ungrouped rows`;
    throw new InputError("too-many-for-exact-shares", `--exact-shares is for sets of up to ${limit}`, {
      fix: "Leave it out. At this size the hash comes within a fraction of a percent of each share.",
    });
  }

  /** The largest go first, each to the split that lacks most. The last are kept for any split that is still empty. */
  deal(shares: Record<Split, number>): Map<string, Split> {
    const held = { ...this.held };
    const total = sum(this.units.values()) + sum(Object.values(held));
    const lack = (split: Split): number => Number((total * shares[split] - held[split]).toFixed(6));
    const wanted = SPLITS.filter((split) => shares[split] > 0);
    const units = [...this.units].sort(([a, sizeA], [b, sizeB]) => sizeB - sizeA || compareText(a, b));

    const dealt = new Map<string, Split>();
    for (const [unit, size] of units) {
      const empty = wanted.filter((split) => held[split] === 0);
      const open = units.length - dealt.size <= empty.length ? empty : wanted;
      const split = open.reduce((best, other) => (lack(other) > lack(best) ? other : best));
      dealt.set(unit, split);
      held[split] += size;
    }
    return dealt;
  }
}
