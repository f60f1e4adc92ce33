import { type ByteSource, listZip, objectSource, type ZipMember } from "../archives/index.js";
import { InputError } from "../errors/index.js";
import type { ObjectInfo, ObjectReader } from "../ports/objects.js";
import { isClutter } from "./clutter.js";
import { jsonKind } from "./json/kind.js";
import { openText, type Text } from "./text/index.js";
import { notATable } from "./text/signatures.js";

export type TextContent = { kind: "delimited" | "json-lines" | "json-array" | "json-document"; text: Text };

/** What a file holds, judged by its bytes and never by its name. */
export type Content =
  | TextContent
  | { kind: "parquet"; objects: ObjectReader; info: ObjectInfo }
  | { kind: "xlsx" | "zip"; name: string; size: number; members: ZipMember[] };

export async function inspect(objects: ObjectReader, uri: string): Promise<Content> {
  const info = await objects.stat(uri);
  if (!info) throw new InputError("source-not-found", `There is no file at ${uri}`, { fix: "Check the path." });
  const magic = (await objects.read(uri, { start: 0, end: 5 })).toString("latin1");
  // After its mark, a Parquet file goes on with a Thrift field, which is never a printable character.
  if (/^PAR1[^\t\n\r -~]/.test(magic)) return { kind: "parquet", objects, info };
  if (!magic.startsWith("PK\x03\x04") && !magic.startsWith("PK\x05\x06"))
    return inspectText(objectSource(objects, uri));

  const members = await listZip(objects, info);
  const has = (pattern: RegExp): boolean => members.some((member) => pattern.test(member.path));
  if (has(/^xl\/workbook\d*\.xml$/i)) return { kind: "xlsx", name: uri, size: info.size, members };
  if (has(/^xl\/workbook\.bin$/i)) throw notATable(uri, "a binary Excel workbook (.xlsb)");
  if (has(/^word\/document\.xml$/)) throw notATable(uri, "a Word document");
  if (has(/^content\.xml$/) && has(/^mimetype$/)) throw notATable(uri, "an OpenDocument file (.ods)");
  if (has(/^Index\/Document\.iwa$/)) throw notATable(uri, "an Apple Numbers document");
  return { kind: "zip", name: uri, size: info.size, members: members.filter((member) => !isClutter(member.path)) };
}

export async function inspectText(source: ByteSource): Promise<TextContent> {
  const text = await openText(source);
  return { kind: jsonKind(text) ?? "delimited", text };
}
