import { type ByteSource, damaged, readStart } from "../../../archives/index.js";
import { MAX_ROW_CHARS, MAX_XML_DEPTH } from "../../limits.js";
import { decode, wideEncoding } from "../../text/decode.js";

export type Attributes = Record<string, string | undefined>;

/** Tags arrive without their namespace prefix, which some writers add. */
export interface XmlHandler {
  open(tag: string, attributes: Attributes): void;
  text?(text: string): void;
  close?(tag: string): void;
}

/** Feeds a part of the workbook to the handler, yielding after each chunk so that the caller can pause or stop. */
export async function* scanXml(part: ByteSource, handler: XmlHandler): AsyncGenerator<void> {
  const parser = new (await import("saxes")).SaxesParser({ position: false, xmlns: false });
  const local = (name: string): string => name.slice(name.indexOf(":") + 1);
  let [charsSinceTag, depth] = [0, 0];
  parser.on("opentag", (tag) => {
    charsSinceTag = 0;
    if (++depth > MAX_XML_DEPTH) throw new Error(`its tags are nested over ${MAX_XML_DEPTH} deep`);
    handler.open(local(tag.name), tag.attributes);
  });
  parser.on("closetag", (tag) => {
    depth--;
    handler.close?.(local(tag.name));
  });
  parser.on("text", (text) => handler.text?.(text));
  parser.on("cdata", (text) => handler.text?.(text));
  try {
    for await (const chunk of decode(part, wideEncoding(await readStart(part, 512)), () => {})) {
      charsSinceTag += chunk.length;
      if (charsSinceTag > MAX_ROW_CHARS) throw new Error("a cell is longer than any spreadsheet allows");
      parser.write(chunk);
      yield;
    }
    parser.close();
  } catch (error) {
    throw damaged(part.name, error);
  }
}

export async function readXml(part: ByteSource | undefined, handler: XmlHandler): Promise<void> {
  if (part) for await (const _ of scanXml(part, handler));
}

/** Gathers the text of a string, which may be in several runs, leaving out the pronunciation guides of Japanese. */
export class StringBuilder {
  private value = "";
  private inText = false;
  private inGuide = false;

  open(tag: string): void {
    if (tag === "rPh") this.inGuide = true;
    this.inText = (tag === "t" || tag === "v") && !this.inGuide;
  }

  text(text: string): void {
    if (!this.inText) return;
    this.value += text;
    if (this.value.length > MAX_ROW_CHARS) throw new Error("a cell is longer than any spreadsheet allows");
  }

  close(tag: string): void {
    if (tag === "rPh") this.inGuide = false;
    this.inText = false;
  }

  take(): string {
    const { value } = this;
    this.value = "";
    if (!value.includes("_x")) return value;
    return value.replace(/_x([0-9A-Fa-f]{4})_/g, (_escape, hex: string) =>
      String.fromCharCode(Number.parseInt(hex, 16)),
    );
  }
}
