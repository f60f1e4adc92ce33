import { zip } from "./support.js";

export function workbook(sheets: { rows: string; state?: string }[], strings = "") {
  const each = (write: (index: number) => string) => sheets.map((_, index) => write(index)).join("");
  return zip({
    "xl/workbook.xml": `<x:workbook>${each((i) => `<x:sheet name="S${i}" state="${sheets[i]?.state ?? "visible"}" r:id="r${i}"/>`)}</x:workbook>`,
    "xl/_rels/workbook.xml.rels": `<R>${each((i) => `<Relationship Id="r${i}" Type="t/worksheet" Target="/xl/${i}.xml"/>`)}
      <Relationship Id="s" Type="t/sharedStrings" Target="strings.xml"/></R>`,
    "xl/strings.xml": `<sst>${strings}</sst>`,
    ...Object.fromEntries(sheets.map(({ rows }, i) => [`xl/${i}.xml`, `<x:worksheet>${rows}</x:worksheet>`])),
  });
}

export const row = (...cells: string[]) =>
  `<x:row>${cells.map((cell) => `<x:c t="inlineStr"><x:is><x:t>${cell}</x:t></x:is></x:c>`).join("")}</x:row>`;
