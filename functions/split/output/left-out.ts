import { PermanentError } from "../../../shared/errors/index.js";
import { join } from "../../../shared/locations/index.js";
import type { Run } from "../../../shared/runs/run.js";
import { csvLines, quote } from "../../../shared/tables/index.js";
import { compareText, counted, formatNumber, formatPercent } from "../../../shared/text/index.js";
import type { Split } from "../encoders/encoder.js";
import { FILES } from "../files.js";
import { MAX_CLASSES } from "../limits.js";
import { type Drop, parseDrop } from "../plan/entries.js";
import type { SplitRequest } from "../request.js";
import { Sorter } from "../sorter.js";

export interface Reason {
  reason: string;
  rows: number;
  /** The first few, by id. */
  examples: Drop[];
}

const EXAMPLES = 8;

/** A tenth is more than stray bad files explain, except in a small set, where a few rows are that already. */
function usualLimit(rows: number): number {
  return Math.min(0.5, Math.max(0.1, 10 / rows));
}

/** The rows that are left out, in order of id. */
export class LeftOut {
  rows = 0;
  /** Those that no rule left out on purpose. */
  lost = 0;
  readonly lostFrom: Record<Split, number> = { train: 0, validation: 0, test: 0 };
  readonly lostLabels = new Set<string>();
  private readonly byReason = new Map<string, Reason>();
  private readonly sorter: Sorter;

  constructor(private readonly run: Run<SplitRequest>) {
    this.sorter = new Sorter(run.context.objects, run.scratch);
  }

  /** Takes what `dropLine` gives. */
  add(line: string): void {
    const drop = parseDrop(line);
    const known = this.byReason.get(drop.reason) ?? { reason: drop.reason, rows: 0, examples: [] };
    const examples = [...known.examples, drop].sort((a, b) => compareText(a.id, b.id)).slice(0, EXAMPLES);
    this.byReason.set(drop.reason, { reason: drop.reason, rows: known.rows + 1, examples });
    this.rows++;
    this.sorter.add(line);
    if (drop.intended) return;
    this.lost++;
    if (drop.split) this.lostFrom[drop.split]++;
    if (drop.label && this.lostLabels.size < MAX_CLASSES) this.lostLabels.add(drop.label);
  }

  spillIfFull(): Promise<void> {
    return this.sorter.spillIfFull();
  }

  lines(): AsyncIterable<string[]> {
    return this.sorter.sorted();
  }

  /** The commonest first. */
  reasons(): Reason[] {
    return [...this.byReason.values()].sort((a, b) => b.rows - a.rows || compareText(a.reason, b.reason));
  }

  csv(): string | AsyncIterable<string> {
    return this.rows === 0 ? "id,reason,detail\n" : csvLines(["id", "reason", "detail"], this.cells());
  }

  /** Fails if too many of `total` rows are lost, or none is left. The list then outlives the run's scratch. */
  async mustBeBearable(total: number): Promise<void> {
    const { request, state, context } = this.run;
    const wanted = total - (this.rows - this.lost);
    const allowed = request.maxLoss ?? usualLimit(wanted);
    if (this.rows < total && this.lost / wanted <= allowed) return;
    const list = join(state, FILES.dropped);
    await context.objects.write(list, this.csv());
    const limit = `${formatPercent(this.lost / wanted)}, where --max-loss allows ${formatPercent(allowed)}`;
    const loss =
      this.rows < total
        ? `${formatNumber(this.lost)} of ${counted(wanted, "row")} cannot be used (${limit})`
        : `None of the ${counted(total, "row")} can be used`;
    const causes = this.reasons()
      .slice(0, 3)
      .map(({ reason, rows, examples: [first] }) => {
        return `${formatNumber(rows)} ${reason}, such as ${quote(first?.id ?? "")}: ${first?.detail.replace(/\.$/, "")}`;
      });
    throw new PermanentError("too-many-lost", [loss, ...causes].join(". "), {
      fix: `Mend the rows${this.rows < total ? ", or raise --max-loss" : ""}. The destination is unchanged, and ${list} lists them.`,
    });
  }

  private async *cells(): AsyncGenerator<string[]> {
    for await (const lines of this.lines())
      yield* lines.map(parseDrop).map(({ id, reason, detail }) => [id, reason, detail]);
  }
}
