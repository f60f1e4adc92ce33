import { InputError } from "../../../shared/errors/index.js";
import { quote } from "../../../shared/tables/index.js";
import { counted, someOf } from "../../../shared/text/index.js";
import type { SourceRow, Split } from "../encoders/encoder.js";
import type { SplitRequest } from "../request.js";
import type { Sorter } from "../sorter.js";
import { type Entry, entryLine, parseEntry } from "./entries.js";
import { ExactShares } from "./exact.js";
import { HASH_DIGITS, hashedSplit, seededHash, sharesOf } from "./shares.js";

/** In a group that given splits divide, the other rows follow the first of these, so nothing held out is trained on. */
const PRECEDENCE = ["train", "test", "validation", ""] as const;
const ORDER_DIGITS = HASH_DIGITS / 2;

export interface Assigned {
  entry: Entry;
  line: string;
}

/** Gives each row its split, and hands the rows back shuffled, in an order that owes nothing to the manifest's. */
export class Assigner {
  /** Lines of a unit's hash, the precedence of the row's given split, and unless it is left out, its place and entry. */
  private readonly waiting: Sorter;
  /** Lines of a row's place in the order, its entry and its split's precedence. One left out has only its id. */
  private readonly settled: Sorter;
  private readonly shares: Record<Split, number>;
  private readonly exact: ExactShares | undefined;

  constructor(
    private readonly request: SplitRequest,
    newSorter: () => Sorter,
  ) {
    [this.waiting, this.settled] = [newSorter(), newSorter()];
    this.shares = sharesOf(request);
    this.exact = request.exactShares ? new ExactShares() : undefined;
  }

  add(entry: Entry<SourceRow>, given: Split | ""): void {
    const { id, group } = entry.row;
    const hash = seededHash(this.request.splitSeed, id);
    const placed = hash.slice(ORDER_DIGITS) + entryLine(entry);
    if (group !== "") this.waiting.add(this.groupHash(group) + PRECEDENCE.indexOf(given) + placed);
    else if (this.exact) this.waiting.add(hash + PRECEDENCE.indexOf(given) + placed);
    else this.settled.add(placed + PRECEDENCE.indexOf(given || hashedSplit(hash, this.shares)));
  }

  /** Its id must still be its own, and its given split still leads its group, so that mending it moves no other row. */
  addLeftOut(row: SourceRow, given: Split | ""): void {
    if (row.group !== "" && given) this.waiting.add(this.groupHash(row.group) + PRECEDENCE.indexOf(given));
    const place = seededHash(this.request.splitSeed, row.id).slice(ORDER_DIGITS);
    this.settled.add(place + JSON.stringify([row.id]) + PRECEDENCE.indexOf(""));
  }

  async spillIfFull(): Promise<void> {
    await this.waiting.spillIfFull();
    await this.settled.spillIfFull();
  }

  /** Fails at its end if any id is repeated. */
  async *assigned(): AsyncGenerator<Assigned[]> {
    await this.settleUnits();
    const repeated = { ids: 0, examples: [] as string[] };
    let last = { id: "", times: 0 };
    for await (const lines of this.settled.sorted()) {
      const kept: Assigned[] = [];
      for (const keyed of lines) {
        const [line, split] = [keyed.slice(ORDER_DIGITS, -1), PRECEDENCE[Number(keyed.at(-1))]];
        const entry = parseEntry(line, split || "train");
        const { id } = entry.row;
        last = { id, times: id === last.id ? last.times + 1 : 1 };
        if (last.times === 2 && ++repeated.ids <= 5) repeated.examples.push(quote(id));
        if (split) kept.push({ entry, line });
      }
      if (repeated.ids === 0) yield kept;
    }
    if (repeated.ids === 0) return;
    const which = `${repeated.ids > 5 ? ", among them" : ":"} ${someOf(repeated.examples.sort())}`;
    throw new InputError("repeated-id", `${this.request.manifest} repeats ${counted(repeated.ids, "id")}${which}`, {
      fix: "Give each row an id of its own, or name another column with --id-column. Rows that belong together can share a group.",
    });
  }

  /** "Ann" and "ann" are one group: to join two that differ costs little, and to part one leaks. */
  private groupHash(group: string): string {
    return seededHash(this.request.splitSeed, `group:${group.toLowerCase()}`);
  }

  private async settleUnits(): Promise<void> {
    const { exact, shares } = this;
    if (exact) await this.eachWaiting((unit, given) => (given ? exact.hold(given) : exact.add(unit)));
    const dealt = exact?.deal(shares);
    await this.eachWaiting((unit, given, placed) => {
      this.settled.add(placed + PRECEDENCE.indexOf(given || (dealt?.get(unit) ?? hashedSplit(unit, shares))));
    });
  }

  /** `given` is the row's own split, or else its group's. */
  private async eachWaiting(visit: (unit: string, given: Split | "", placed: string) => void): Promise<void> {
    let leader = { unit: "", given: "" as Split | "" };
    for await (const lines of this.waiting.sorted()) {
      for (const line of lines) {
        const unit = line.slice(0, HASH_DIGITS);
        const given = PRECEDENCE[Number(line[HASH_DIGITS])] ?? "";
        if (unit !== leader.unit) leader = { unit, given };
        if (line.length > HASH_DIGITS + 1) visit(unit, given || leader.given, line.slice(HASH_DIGITS + 1));
      }
      await this.settled.spillIfFull();
    }
  }
}
