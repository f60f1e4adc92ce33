import { SPLITS, type Split } from "../encoders/encoder.js";
import type { Sorter } from "../sorter.js";

export interface Member {
  key: string;
  split: Split;
  id: string;
}

/** The rows that share a key: how many are in each split, and one of each split's ids. */
export interface Spread {
  key: string;
  rows: Record<Split, number>;
  ids: Partial<Record<Split, string>>;
}

export function crossesSplits({ rows }: Spread): boolean {
  return SPLITS.filter((split) => rows[split] > 0).length > 1;
}

/** Finds how the rows with one key, such as a group or a content, lie across the splits. Case is ignored. */
export class Overlaps {
  constructor(readonly sorter: Sorter) {}

  add(key: string, split: Split, id: string): void {
    const folded = key.toLowerCase();
    if (key !== "") this.sorter.add(JSON.stringify(folded === key ? [key, split, id] : [folded, split, id, key]));
  }

  /** One for each key, in order. */
  async *spreads(): AsyncGenerator<Spread[]> {
    let open: Spread | undefined;
    for await (const lines of this.sorter.sorted()) {
      const closed: Spread[] = [];
      for (const { key, split, id } of lines.map(parseMember)) {
        if (open?.key.toLowerCase() !== key.toLowerCase()) {
          if (open) closed.push(open);
          open = { key, rows: { train: 0, validation: 0, test: 0 }, ids: {} };
        }
        open.rows[split]++;
        open.ids[split] ??= id;
      }
      yield closed;
    }
    if (open) yield [open];
  }

  /** Every row whose key crosses splits. One reading runs ahead of the other, as a key may have any number of rows. */
  async *crossingMembers(): AsyncGenerator<Member> {
    const members = this.members();
    for await (const spreads of this.spreads()) {
      for (const spread of spreads) {
        const { train, validation, test } = spread.rows;
        for (let left = train + validation + test; left > 0; left--) {
          const next = await members.next();
          if (!next.done && crossesSplits(spread)) yield parseMember(next.value);
        }
      }
    }
    await members.return(undefined);
  }

  private async *members(): AsyncGenerator<string> {
    for await (const lines of this.sorter.sorted()) yield* lines;
  }
}

function parseMember(line: string): Member {
  const [folded, split, id, key = folded] = JSON.parse(line) as [string, Split, string, string?];
  return { key, split, id };
}
