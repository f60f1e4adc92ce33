import { pMapIterable } from "p-map";
import type { Run } from "../../../shared/runs/run.js";
import { SPLITS, type Split } from "../encoders/encoder.js";
import { type Ledger, ledgers } from "../records/ledger.js";
import { type Part, SAMPLES, type Sample } from "../records/parts.js";
import { FeatureUses } from "../records/spec.js";
import { Tallies } from "../records/tallies.js";
import type { SplitRequest } from "../request.js";
import { readLines, Sorter } from "../sorter.js";
import type { Receipt } from "../steps/encode-batch.js";
import { LabelCounts } from "./census.js";
import { LeftOut } from "./left-out.js";
import { Overlaps } from "./overlaps.js";

interface SplitWork {
  ledgers: string[];
  parts: Part[];
  samples: Sample[];
}

/** What the tasks did, added up. */
export class Accounts {
  readonly splits: Record<Split, SplitWork>;
  readonly features = new FeatureUses();
  readonly tallies = new Tallies();
  readonly labels = new LabelCounts();
  readonly leftOut: LeftOut;
  readonly groups: Overlaps;
  readonly contents: Overlaps;

  private constructor(private readonly run: Run<SplitRequest>) {
    const none = (): SplitWork => ({ ledgers: [], parts: [], samples: [] });
    const overlaps = (): Overlaps => new Overlaps(new Sorter(run.context.objects, run.scratch));
    this.splits = { train: none(), validation: none(), test: none() };
    [this.leftOut, this.groups, this.contents] = [new LeftOut(run), overlaps(), overlaps()];
  }

  /** `dropped` is the file of the rows that never reached a task. */
  static async of(run: Run<SplitRequest>, receipts: AsyncIterable<Receipt>, dropped?: string): Promise<Accounts> {
    const accounts = new Accounts(run);
    for await (const receipt of receipts) accounts.addReceipt(receipt);
    for await (const lines of dropped ? readLines(run.context.objects, dropped) : []) {
      await accounts.addLedger("train", { written: [], dropped: lines });
    }
    for (const split of SPLITS)
      for await (const ledger of accounts.ledgersOf(split)) await accounts.addLedger(split, ledger);
    return accounts;
  }

  /** In the order of the records. */
  async *idsOf(split: Split): AsyncGenerator<string[]> {
    for await (const { written } of this.ledgersOf(split)) yield written.map(([id]) => id);
  }

  private ledgersOf(split: Split): AsyncIterable<Ledger> {
    const read = (uri: string): Promise<Ledger> => ledgers.read(this.run.context.objects, uri);
    return pMapIterable(this.splits[split].ledgers, read, { concurrency: 3 });
  }

  private addReceipt({ split, ledger, parts, samples, features, tallies }: Receipt): void {
    const work = this.splits[split];
    work.ledgers.push(ledger);
    work.parts.push(...parts);
    work.samples = [...work.samples, ...samples].slice(0, SAMPLES);
    for (const use of features) this.features.add(use);
    for (const tally of tallies) this.tallies.add(tally);
  }

  private async addLedger(split: Split, { written, dropped }: Ledger): Promise<void> {
    for (const line of dropped) this.leftOut.add(line);
    for (const [id, label, group, content] of written) {
      this.labels.add(label, split);
      this.groups.add(group, split, id);
      this.contents.add(content, split, id);
    }
    for (const sorter of [this.leftOut, this.groups.sorter, this.contents.sorter]) await sorter.spillIfFull();
  }
}
