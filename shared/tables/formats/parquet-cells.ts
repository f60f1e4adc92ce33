import type { SchemaElement } from "hyparquet";
import { cellOf } from "../cells.js";

/** The widest decimal, of 256 bits, has this many digits. */
const MOST_DECIMALS = 76;

/** hyparquet would round a decimal to a double, so its type is removed from the schema and the digits are read here. */
export function takeOverConversion(element: SchemaElement): (value: unknown) => string {
  if (element.type === "FLOAT") return singleCell;
  if (element.converted_type !== "DECIMAL") return cellOf;
  const { scale = 0 } = element;
  if (!(scale >= 0 && scale <= MOST_DECIMALS)) throw new Error(`a decimal has ${scale} places`);
  delete element.converted_type;
  delete element.logical_type;
  return (value) => decimalCell(value, scale);
}

function decimalCell(value: unknown, scale: number): string {
  if (value === null || value === undefined) return "";
  const units =
    value instanceof Uint8Array
      ? BigInt.asIntN(value.length * 8, BigInt(`0x0${Buffer.from(value).toString("hex")}`))
      : BigInt(String(value));
  const digits = String(units < 0n ? -units : units).padStart(scale + 1, "0");
  const fraction = digits.slice(digits.length - scale).replace(/0+$/, "");
  return `${units < 0n ? "-" : ""}${digits.slice(0, digits.length - scale)}${fraction && `.${fraction}`}`;
}

/** A 32-bit 0.1 is 0.10000000149 as a double. */
function singleCell(value: unknown): string {
  if (typeof value !== "number" || Number.isInteger(value)) return cellOf(value);
  for (let digits = 6; digits < 9; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return String(short);
  }
  return cellOf(value);
}
