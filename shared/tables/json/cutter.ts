import { InputError, messageOf } from "../../errors/index.js";
import { formatNumber } from "../../text/index.js";
import { MAX_JSON_DEPTH, MAX_JSON_ELEMENT_CHARS } from "../limits.js";
import { quote } from "../messages.js";
import type { Text } from "../text/index.js";
import type { Note } from "../types.js";
import { PREAMBLE } from "./kind.js";
import { parseAtAnyDepth, TOO_DEEP } from "./parse.js";

/** Some of the elements of the top-level array under `key`, which is empty when the document is itself the array. */
export interface JsonPart {
  key: string;
  /** Each key is announced by a part without items, whether or not its value is an array. */
  items: unknown[];
}

const [QUOTE, BACKSLASH, COMMA, COLON] = [0x22, 0x5c, 0x2c, 0x3a];
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d];

/**
 * Streams the top-level arrays of a JSON document. It only finds where elements end, and leaves the parsing to
 * JSON.parse, a chunk's worth at a time, which is several times quicker than a tokenizer written in JavaScript.
 */
export async function* jsonParts(text: Text, note: Note): AsyncGenerator<JsonPart> {
  const cutter = new Cutter(text);
  for await (const chunk of text.chunks(note)) yield* cutter.push(chunk);
  cutter.end();
}

/** The parts that lie within the text's start. */
export function firstJsonParts(text: Text): JsonPart[] {
  const cutter = new Cutter(text);
  const parts = cutter.push(text.start);
  if (text.whole) cutter.end();
  return parts;
}

class Cutter {
  private readonly name: string;
  private preambleMarks: number;
  private depth = 0;
  private closed = false;
  private inString = false;
  private escaped = false;
  /** The depth of the commas between elements while inside a top-level array, and otherwise zero. */
  private listDepth = 0;
  private key = "";
  /** Earlier chunks' share of the element or key under way. */
  private held = "";
  private count = 0;

  constructor({ name, start }: Text) {
    this.name = name;
    this.preambleMarks = (PREAMBLE.exec(start)?.[0] ?? "").replace(/[^[\]{}"]/g, "").length;
  }

  push(chunk: string): JsonPart[] {
    const parts: JsonPart[] = [];
    let from = 0;
    let lastComma = -1;
    for (let at = this.inString ? this.skipString(chunk, 0) + 1 : 0; at < chunk.length; at++) {
      const code = chunk.charCodeAt(at);
      if (code === QUOTE) {
        if (this.depth > 0 || !this.isPreamble()) at = this.skipString(chunk, at + 1);
      } else if (code === COMMA) {
        if (this.depth === this.listDepth && this.depth > 0) lastComma = at;
        else if (this.depth === 1) [this.held, from] = ["", at + 1];
      } else if (code === OPEN_OBJECT || code === OPEN_LIST) {
        if (this.depth === 0 && this.isPreamble()) continue;
        if (this.closed) throw this.invalid("a second document follows the first");
        if (this.listDepth === 0 && this.depth <= 1) {
          [this.held, from] = ["", at + 1];
          if (code === OPEN_LIST) [this.listDepth, this.count] = [this.depth + 1, 0];
        }
        if (++this.depth > MAX_JSON_DEPTH) throw this.tooLarge(`in ${this.place()}, ${TOO_DEEP}`);
      } else if (code === CLOSE_OBJECT || code === CLOSE_LIST) {
        if (this.depth === 0 && this.isPreamble()) continue;
        if (this.depth === 0) throw this.invalid("a bracket is closed twice");
        if (this.depth === this.listDepth) {
          parts.push(this.elements(this.held + chunk.slice(from, at)));
          [this.held, from, lastComma, this.listDepth] = ["", at + 1, -1, 0];
        }
        this.closed = --this.depth === 0;
      } else if (code === COLON && this.depth === 1 && this.listDepth === 0) {
        this.key = this.parseKey(this.held + chunk.slice(from, at));
        parts.push({ key: this.key, items: [] });
      }
    }
    if (lastComma >= 0) {
      parts.push(this.elements(this.held + chunk.slice(from, lastComma)));
      [this.held, from] = ["", lastComma + 1];
    }
    this.held = this.listDepth > 0 || this.depth === 1 ? this.held + chunk.slice(from) : "";
    if (this.held.length > MAX_JSON_ELEMENT_CHARS) {
      throw this.tooLarge(`${this.place()} is over ${formatNumber(MAX_JSON_ELEMENT_CHARS)} characters long`);
    }
    return parts;
  }

  end(): void {
    if (!this.closed) throw this.invalid(`it stops short${this.listDepth > 0 ? `, at ${this.place()}` : ""}`);
  }

  /** Counts off the brackets and quotes in the comments above the document. */
  private isPreamble(): boolean {
    return this.preambleMarks-- > 0;
  }

  /** Returns the position of the closing quote, or the chunk's length if the string goes on. */
  private skipString(chunk: string, start: number): number {
    let at = this.escaped ? start + 1 : start;
    for (; at < chunk.length; at++) {
      const code = chunk.charCodeAt(at);
      if (code === QUOTE) break;
      if (code === BACKSLASH) at++;
    }
    this.inString = at >= chunk.length;
    this.escaped = at > chunk.length;
    return Math.min(at, chunk.length);
  }

  private elements(text: string): JsonPart {
    try {
      const items = parseAtAnyDepth(`[${text}]`) as unknown[];
      this.count += items.length;
      return { key: this.key, items };
    } catch (error) {
      throw this.invalid(`at or after ${this.place()}: ${faultOf(error, text)}`);
    }
  }

  private parseKey(text: string): string {
    try {
      return String(JSON.parse(text));
    } catch {
      throw this.invalid(`${quote(text.trim())} is not a key in double quotes`);
    }
  }

  private place(): string {
    return `entry ${this.count + 1}${this.key ? ` of ${quote(this.key)}` : ""}`;
  }

  private tooLarge(problem: string): InputError {
    return new InputError("json-too-large", `${this.name}: ${problem}`, {
      fix: "Check that no bracket or quote there is left open, or export it without that field.",
    });
  }

  private invalid(problem: string): InputError {
    return new InputError("invalid-json", `${this.name} is not valid JSON: ${problem}`, {
      fix: "Mend it, or download or export it again.",
    });
  }
}

/** A position within our own cut would mean nothing to the reader, so this shows the text that is there. */
function faultOf(error: unknown, text: string): string {
  const near = (_match: string, position: string): string =>
    ` near ${text.slice(Math.max(Number(position) - 40, 0), Number(position) + 20).trim()}`;
  return messageOf(error)
    .replace(/ (?:in JSON )?at position (\d+).*/, near)
    .replace(/\s+/g, " ");
}
