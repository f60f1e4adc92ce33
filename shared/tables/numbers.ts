export type DecimalMark = "." | ",";

export const PLAIN = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
/** One mark with three digits after it: a fraction in some countries, and thousands in others. */
const TWO_WAYS = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;
const GROUPED: Record<DecimalMark, RegExp> = {
  ".": /^[+-]?[1-9]\d{0,2}((,\d{2,3})*,\d{3}|([\s'’]\d{3})+)(\.\d*)?$/,
  ",": /^[+-]?[1-9]\d{0,2}((\.\d{3})+|([\s'’]\d{3})+)(,\d*)?$/,
};

/**
 * A finite number as people write it: 1234.5, 1,234.5, 1.234,5, 1 234,5 or 1,2345E3. Undefined for anything else.
 * A negative may be written (12) or 12-. `mark` only settles values such as 1,234, which are "ambiguous" without it.
 */
export function parseNumber(text: string, mark?: DecimalMark): number | "ambiguous" | undefined {
  const trimmed = withPlainSign(text);
  if (TWO_WAYS.test(trimmed)) return mark ? readWith(trimmed, mark) : "ambiguous";
  return readWith(trimmed, ".") ?? readWith(trimmed, ",");
}

/** The mark that the values prove, if they prove just one. */
export function decimalMarkOf(values: string[]): DecimalMark | "both" | undefined {
  const marked = values.filter((value) => /[.,．，]/.test(value)).map(withPlainSign);
  const proves = (mark: DecimalMark, other: DecimalMark): boolean =>
    marked.some((value) => readWith(value, mark) !== undefined && readWith(value, other) === undefined);
  const [point, comma] = [proves(".", ","), proves(",", ".")];
  if (point === comma) return point ? "both" : undefined;
  return point ? "." : ",";
}

/** Also makes full-width digits plain. Other look-alikes stay, since NFKC would turn 10² into 102. */
function withPlainSign(text: string): string {
  if (PLAIN.test(text)) return text;
  return text
    .trim()
    .replace(/[\uff01-\uff5e]/g, (wide) => wide.normalize("NFKC"))
    .replace("−", "-")
    .replace(/^\((.+)\)$|^(.+)-$/, "-$1$2");
}

function readWith(text: string, mark: DecimalMark): number | undefined {
  if (mark === "." && PLAIN.test(text)) return finite(text);
  let digits = text;
  if (GROUPED[mark].test(digits)) digits = digits.replace(mark === "." ? /[,\s'’]/g : /[.\s'’]/g, "");
  if (digits.includes(mark === "." ? "," : ".")) return undefined;
  digits = digits.replace(",", ".");
  return PLAIN.test(digits) ? finite(digits) : undefined;
}

function finite(text: string): number | undefined {
  const value = Number(text);
  return Number.isFinite(value) ? value : undefined;
}
