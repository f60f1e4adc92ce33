/** Wording and ordering of text, the same in every locale. */

export function formatNumber(value: number): string {
  return String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function formatPercent(share: number, digits = 1): string {
  return `${(share * 100).toFixed(digits)}%`;
}

/** As in "1 image" and "1,200 images". */
export function counted(count: number, singular: string, plural = `${singular}s`): string {
  return `${formatNumber(count)} ${count === 1 ? singular : plural}`;
}

/** As in "12 bytes" and "1.50 MB". Sizes that would round to 1,000 take the next unit. */
export function formatBytes(bytes: number): string {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(1, bytes / 0.9995)) / 3));
  return power === 0 ? counted(bytes, "byte") : `${(bytes / 1000 ** power).toPrecision(3)} ${" kMGT"[power]}B`;
}

/** As in "a, b, c and 12 more". */
export function someOf(items: readonly string[], most = 5): string {
  if (items.length <= most) return items.join(", ");
  return `${items.slice(0, most).join(", ")} and ${formatNumber(items.length - most)} more`;
}

export function compareText(a: string, b: string): number {
  if (a === b) return 0;
  return a < b ? -1 : 1;
}

const WIDE =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}\u3000-\u303f\u30fc\uff01-\uff60]/gu;

/** How many cells of a terminal the text takes. */
function widthOf(text: string): number {
  return [...text.replace(/[\p{Mn}\u200b-\u200d]/gu, "").replace(WIDE, "..")].length;
}

/** Lines of aligned columns. The first `textColumns` are set to the left, and the rest to the right. */
export function alignColumns(rows: ReadonlyArray<readonly string[]>, textColumns = 1): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, widthOf(cell));
  }
  const pad = (cell: string, column: number): string => {
    const gap = " ".repeat((widths[column] ?? 0) - widthOf(cell));
    return column < textColumns ? cell + gap : gap + cell;
  };
  return rows.map((row) => row.map(pad).join("  ").trimEnd());
}
