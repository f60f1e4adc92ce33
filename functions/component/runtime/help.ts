import { baseOf, describe } from "./shapes.js";
import type { Parameter, Signature } from "./signature.js";

const PLACEHOLDERS = { string: "TEXT", number: "X", integer: "N", boolean: "true|false", list: "JSON", object: "JSON" };

export function placeholderOf({ file, shape }: Parameter): string {
  return file ? "PATH" : PLACEHOLDERS[baseOf(shape) ?? "object"];
}

/** What a parameter takes, for people. */
export function typeInWords({ file, shape }: Parameter): string {
  if (!file) return describe(shape);
  return file.role === "input" ? "a file to read" : "a file to write";
}

export function defaultInWords({ shape, default: value }: Parameter): string | undefined {
  if (value === undefined) return undefined;
  return shape.kind === "bigint" ? String(value) : JSON.stringify(value);
}

export function helpText({ name, description, parameters, result, parts }: Signature): string {
  const option = (flag: string, about: string, note: string): string =>
    `  ${flag}\n${`${about} (${note})`.trim().replace(/^/gm, "      ")}`;
  const inputs = parameters.map((parameter) => {
    const stated = defaultInWords(parameter);
    const need = stated ? `default: ${stated}` : parameter.optional ? "optional" : "required";
    const note = `${typeInWords(parameter)}; ${need}`;
    return option(`${parameter.flag} ${placeholderOf(parameter)}`, parameter.description, note);
  });
  const outputs = [...parts, ...(result ? [result] : [])].map((port) => {
    const what = port === result ? "the result" : port.name;
    return option(`${port.flag} FILE`, port.description, `receives ${what}: ${describe(port.shape)}`);
  });
  const paragraphs = [
    `${name}: node main.mjs --NAME VALUE ...`,
    description,
    [...inputs, ...outputs].join("\n"),
    result && "With no file to write it to, the result is printed.",
  ];
  return paragraphs.filter(Boolean).join("\n\n");
}
