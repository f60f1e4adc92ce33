/** Which part of the zip holds what. */
import { posix } from "node:path";
import { damaged, type ZipMember } from "../../../archives/index.js";
import { InputError } from "../../../errors/index.js";
import { formatNumber } from "../../../text/index.js";
import { nameKey } from "../../columns.js";
import { MAX_SHARED_STRINGS_BYTES, MAX_SHEETS } from "../../limits.js";
import { quote, quoteAll } from "../../messages.js";
import { readXml } from "./xml.js";

interface Sheet {
  name: string;
  hidden: boolean;
  part: ZipMember;
}

interface Workbook {
  sheets: Sheet[];
  strings: ZipMember | undefined;
  styles: ZipMember | undefined;
  from1904: boolean;
}

export function namedSheet(name: string, sheets: Sheet[], wanted: string): Sheet {
  const sheet =
    sheets.find((each) => each.name === wanted) ?? sheets.find((each) => nameKey(each.name) === nameKey(wanted));
  if (sheet) return sheet;
  const present = quoteAll(sheets.map((each) => each.name));
  throw new InputError("no-such-sheet", `${name} has no sheet ${quote(wanted)}. Its sheets are ${present}`, {
    fix: "Give one of them with --sheet.",
  });
}

export async function readWorkbook(name: string, members: ZipMember[]): Promise<Workbook> {
  const find = (pattern: RegExp): ZipMember | undefined => members.find((member) => pattern.test(member.path));
  const byPath = new Map(members.map((member) => [member.path.toLowerCase(), member]));
  const related = new Map<string, { type: string; part: ZipMember }>();
  await readXml(find(/^xl\/_rels\/workbook\d*\.xml\.rels$/i), {
    open(_tag, { Id: id = "", Type: type = "", Target: target = "" }) {
      const part = byPath.get(posix.resolve("/xl", target).slice(1).toLowerCase());
      if (part) related.set(id, { type: posix.basename(type), part });
    },
  });
  const ofType = (type: string): ZipMember | undefined =>
    [...related.values()].find((each) => each.type === type)?.part;
  const workbook: Workbook = {
    sheets: [],
    strings: ofType("sharedStrings"),
    styles: ofType("styles"),
    from1904: false,
  };
  await readXml(find(/^xl\/workbook\d*\.xml$/i), {
    open(tag, attributes) {
      if (tag === "workbookPr") workbook.from1904 ||= ["1", "true"].includes(attributes.date1904 ?? "");
      if (tag !== "sheet") return;
      const id = Object.entries(attributes).find(([key]) => key.endsWith(":id"))?.[1];
      const { type, part } = related.get(id ?? "") ?? {};
      const hidden = (attributes.state ?? "visible") !== "visible";
      if (part && type === "worksheet") workbook.sheets.push({ name: attributes.name ?? "", hidden, part });
      if (workbook.sheets.length > MAX_SHEETS) throw tooLarge(name, `${formatNumber(MAX_SHEETS)} sheets`);
    },
  });
  if (workbook.sheets.length === 0) throw damaged(name, "it has no worksheets");
  if ((workbook.strings?.size ?? 0) > MAX_SHARED_STRINGS_BYTES) {
    throw tooLarge(name, `${MAX_SHARED_STRINGS_BYTES / 2 ** 20} MiB of text`);
  }
  return workbook;
}

function tooLarge(name: string, what: string): InputError {
  return new InputError("archive-too-large", `${name} holds over ${what}`, { fix: "Save the sheet as CSV." });
}
