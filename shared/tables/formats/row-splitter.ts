import { InputError } from "../../errors/index.js";
import { MAX_COLUMNS, MAX_ROW_CHARS, rowTooLong, tooManyColumns } from "../limits.js";
import type { RawRow } from "../types.js";

const QUOTE = 0x22;
const NEWLINE = 0x0a;
const BACKSLASHED = /"([^"\\\n]*(?:\\.[^"\\\n]*)*)"/y;
const CLOSE_THE_QUOTE = "Close the double quote on that line, or remove it.";

/**
 * Splits delimited text, whose line ends are all "\n", into rows. It is several times quicker than csv-parse, which
 * the tests compare it with, and knows the line that each row starts on.
 */
export class RowSplitter {
  private text = "";
  private line = 1;
  private readonly delimiterCode: number;
  /** The position after the cell that `quotedCell` last returned. */
  private cellEnd = 0;

  constructor(
    private readonly name: string,
    delimiter: string,
  ) {
    this.delimiterCode = delimiter.charCodeAt(0);
  }

  /** Adds to `rows` those that this chunk completes. */
  push(chunk: string, rows: RawRow[] = []): RawRow[] {
    this.text += chunk;
    const limit = this.text.lastIndexOf("\n") + 1;
    let position = 0;
    while (position < limit) {
      const next = this.readRow(position, limit, rows);
      if (next < 0) break;
      position = next;
    }
    this.text = this.text.slice(position);
    if (this.text.length > MAX_ROW_CHARS) throw this.tooLong();
    return rows;
  }

  end(rows: RawRow[] = []): RawRow[] {
    // DOS programs end a file with Ctrl-Z.
    if (this.text !== "" && this.text !== "\x1a") this.push("\n", rows);
    if (this.text.includes('"')) throw this.unclosed();
    return rows;
  }

  /** Returns where the next row starts, or -1 if a quoted cell runs past `limit`. */
  private readRow(start: number, limit: number, rows: RawRow[]): number {
    const { text, delimiterCode } = this;
    const cells: string[] = [];
    let padded: number[] | undefined;
    let lines = 1;
    let cellStart = start;
    let lastQuote = -1;
    for (let position = start; ; position++) {
      let code = text.charCodeAt(position);
      let quoted: string | undefined;
      // Only a cell's first quote can open it.
      if (code === QUOTE && lastQuote < cellStart) {
        lastQuote = position;
        if (position > cellStart && text.slice(cellStart, position).trim() !== "") continue;
        const close = closingQuote(text, position);
        if (close < 0 || close >= limit) return -1;
        quoted = this.quotedCell(position, close);
        if (quoted === undefined) continue;
        if (quoted.includes("\n")) lines += quoted.split("\n").length - 1;
        if (quoted.trim().length < quoted.length) {
          padded ??= [];
          padded.push(cells.length);
        }
        position = this.cellEnd;
        code = text.charCodeAt(position);
      }
      if (code !== delimiterCode && code !== NEWLINE) continue;
      if (cells.push(quoted ?? text.slice(cellStart, position)) > MAX_COLUMNS) {
        throw tooManyColumns(`${this.name}, line ${this.line},`);
      }
      cellStart = position + 1;
      if (code === NEWLINE) break;
    }
    if (cellStart - start - 1 > MAX_ROW_CHARS) throw this.tooLong();
    rows.push(padded ? { line: this.line, cells, padded } : { line: this.line, cells });
    this.line += lines;
    return cellStart;
  }

  /** Undefined when more follows the closing quote, as in `"Big" cat`: those quotes are part of the value. */
  private quotedCell(open: number, close: number): string | undefined {
    const { text, delimiterCode } = this;
    const inner = text.slice(open + 1, close);
    for (let position = close + 1; ; position++) {
      const code = text.charCodeAt(position);
      if (code === delimiterCode || code === NEWLINE) {
        this.cellEnd = position;
        return inner.includes('"') ? inner.replaceAll('""', '"') : inner;
      }
      if (text.charAt(position).trim() !== "") break;
    }
    if (inner.includes("\n")) throw this.unclosed();
    return inner.includes('\\"') || inner.endsWith("\\") ? this.backslashedCell(open) : undefined;
  }

  /** Spark and MySQL write a quote inside quotes as \". That is tried only where the usual reading has failed. */
  private backslashedCell(open: number): string | undefined {
    BACKSLASHED.lastIndex = open;
    const inner = BACKSLASHED.exec(this.text)?.[1];
    const next = this.text.charCodeAt(BACKSLASHED.lastIndex);
    if (inner === undefined || (next !== this.delimiterCode && next !== NEWLINE)) return undefined;
    this.cellEnd = BACKSLASHED.lastIndex;
    return inner.replace(/\\(["\\])/g, "$1");
  }

  private tooLong(): InputError {
    return rowTooLong(this.name, this.line, "Check that it is a table, and that no double quote there is left open.");
  }

  private unclosed(): InputError {
    const message = `${this.name}, line ${this.line}: a double quote is opened and never closed`;
    return new InputError("unclosed-quote", message, { fix: CLOSE_THE_QUOTE });
  }
}

function closingQuote(text: string, open: number): number {
  let close = text.indexOf('"', open + 1);
  while (close >= 0 && text.charCodeAt(close + 1) === QUOTE) close = text.indexOf('"', close + 2);
  return close;
}
