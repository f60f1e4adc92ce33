import { InputError } from "../../../shared/errors/index.js";

const MOST_TOLD = 5;
/** A longer pause than this between two rejections makes them two mistakes. */
const SAME_MISTAKE_MS = 10_000;

/** A folder dropped in the wrong place is one mistake. A rejection for each of its files would bury the runs. */
export class Strays {
  private mistake = { fix: "", lastMs: 0, told: new Set<string>() };

  constructor(private readonly onProblem: (error: InputError) => void) {}

  /** Whether a rejected file is among the first few in a row that need this fix. */
  isWorthTelling(file: string, fix: string, nowMs: number): boolean {
    const isSame = fix === this.mistake.fix && nowMs - this.mistake.lastMs <= SAME_MISTAKE_MS;
    const told = isSame ? this.mistake.told : new Set<string>();
    this.mistake = { fix, lastMs: nowMs, told };
    if (told.size < MOST_TOLD) told.add(file);
    if (told.has(file)) return true;
    const message = "More files were rejected in the same way. The output's rejected/ has a note for each";
    this.onProblem(new InputError("more-rejected", message, { fix }));
    return false;
  }
}
