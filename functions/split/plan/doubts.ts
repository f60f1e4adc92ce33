import { shellWord } from "../../../shared/summary/index.js";
import { type Note, quote, quoteAll } from "../../../shared/tables/index.js";
import { compareText, counted } from "../../../shared/text/index.js";
import { type SourceRow, SPLITS, type Split } from "../encoders/encoder.js";
import type { Source } from "../source/manifest.js";

const MAX_WORDS = 5;

/** Watches the rows for signs that their splits are not what the manifest's author meant. */
export class Doubts {
  /** Of the rows that came without a split. */
  private readonly drawn = { grouped: 0, ungrouped: 0 };
  /** The first few, in sorted order, of the words that were read as each split. */
  private readonly words: Record<Split, string[]> = { train: [], validation: [], test: [] };

  see({ group, split }: SourceRow, given: Split | ""): void {
    const word = split.toLowerCase();
    if (!given) this.drawn[group === "" ? "ungrouped" : "grouped"]++;
    else if (!this.words[given].includes(word)) {
      this.words[given] = [...this.words[given], word].sort(compareText).slice(0, MAX_WORDS);
    }
  }

  tell({ groupColumn, likelyGroup }: Source, note: Note): void {
    const { grouped, ungrouped } = this.drawn;
    if (ungrouped > 0 && likelyGroup) {
      note(
        `Rows with the same ${quote(likelyGroup)} may be in different splits. To keep them together, add --group-column ${shellWord(likelyGroup)}; if they need not be, --group-column none.`,
      );
    }
    if (ungrouped > 0 && grouped > 0 && groupColumn) {
      note(
        `The column ${quote(groupColumn)} is empty in ${counted(ungrouped, "row")}. Each went to a split by itself, so fill in any that belongs to a group.`,
      );
    }
    for (const split of SPLITS) {
      if (this.words[split].length > 1)
        note(`The given splits ${quoteAll(this.words[split])} were merged into ${split}.`);
    }
  }
}
