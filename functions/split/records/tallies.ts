import { z } from "zod";
import { compareText } from "../../../shared/text/index.js";

export const kindTally = z.object({
  kind: z.string(),
  amount: z.number(),
  rows: z.int(),
  examples: z.array(z.string()),
});
export type KindTally = z.infer<typeof kindTally>;

const MAX_KINDS = 20;
const EXAMPLES = 3;

/** What encoders have counted, by kind. */
export class Tallies {
  private readonly byKind = new Map<string, KindTally>();

  add({ kind: given, amount, rows, examples }: KindTally): void {
    // A module that puts a row's own values in its warning would make a kind of every row.
    const kind = this.byKind.has(given) || this.byKind.size < MAX_KINDS ? given : "Other warnings";
    const known = this.byKind.get(kind) ?? { kind, amount: 0, rows: 0, examples: [] };
    this.byKind.set(kind, {
      kind,
      amount: known.amount + amount,
      rows: known.rows + rows,
      examples: [...known.examples, ...examples].sort().slice(0, EXAMPLES),
    });
  }

  all(): KindTally[] {
    return [...this.byKind.values()].sort((a, b) => compareText(a.kind, b.kind));
  }
}
