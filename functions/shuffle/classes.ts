import { z } from "zod";
import { LIMITS } from "./limits.js";

/** Labels are text, since an int64 may not fit a JSON number. `perClass` is in ascending order. */
export const classCounts = z.object({
  perClass: z.array(z.object({ label: z.string(), records: z.int() })),
  unlabelled: z.int(),
  /** Set, with `perClass` empty, when the label has too many values to count. */
  tooManyLabels: z.boolean(),
});
export type ClassCounts = z.infer<typeof classCounts>;

export class ClassTally {
  private readonly counts = new Map<bigint, number>();
  private unlabelled = 0;
  private tooManyLabels = false;

  add(label: bigint | undefined, records = 1): void {
    if (label === undefined) this.unlabelled += records;
    else if (!this.tooManyLabels) this.counts.set(label, (this.counts.get(label) ?? 0) + records);
    if (this.counts.size > LIMITS.classes) this.giveUp();
  }

  addAll({ perClass, unlabelled, tooManyLabels }: ClassCounts): void {
    if (tooManyLabels) this.giveUp();
    this.unlabelled += unlabelled;
    for (const { label, records } of perClass) this.add(BigInt(label), records);
  }

  toJSON(): ClassCounts {
    const perClass = [...this.counts]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([label, records]) => ({ label: String(label), records }));
    return { perClass, unlabelled: this.unlabelled, tooManyLabels: this.tooManyLabels };
  }

  private giveUp(): void {
    this.tooManyLabels = true;
    this.counts.clear();
  }
}
