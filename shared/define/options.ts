/** A request schema is the one source of a pipeline's flags, request files, JSON Schema and reference page. */
import { z } from "zod";
import { InputError } from "../errors/index.js";

/** Attached to each option with zod's `.meta()`. */
export interface OptionMeta {
  description: string;
  /** The value's name in help, as in `--out DIR`. */
  placeholder?: string;
  /** The heading that help lists it under, if it is not among the main options. */
  group?: string;
  /** Marks a path or URI, or a list of them, which an entry point makes absolute unless it is one of the `keywords`. */
  location?: boolean;
  keywords?: readonly string[];
  /** A bare name, with no dot or slash, is no location. */
  orName?: boolean;
  /** Marks a location that the run writes to, besides the pipeline's output option. */
  writes?: boolean;
  /** Keeps the option out of help and the reference: the pipeline sets it for itself. */
  hidden?: boolean;
  /** Lets the command's argument be given as a flag as well. */
  alsoFlag?: boolean;
}

export function option<T extends z.ZodType>(schema: T, meta: OptionMeta): T {
  return schema.meta({ ...meta });
}

/** Puts a set of options under one heading. */
export function grouped<T extends Record<string, z.ZodType>>(group: string, options: T): T {
  const entries = Object.entries(options).map(([name, schema]) => [name, schema.meta({ ...schema.meta(), group })]);
  return Object.fromEntries(entries) as T;
}

const described = z.object({
  type: z.enum(["string", "integer", "number", "boolean", "array"]),
  description: z.string(),
  placeholder: z.string().optional(),
  group: z.string().optional(),
  location: z.boolean().default(false),
  keywords: z.array(z.string()).default([]),
  orName: z.boolean().default(false),
  writes: z.boolean().default(false),
  hidden: z.boolean().default(false),
  alsoFlag: z.boolean().default(false),
  enum: z.array(z.string()).optional(),
  maximum: z.number().optional(),
  default: z.unknown().optional(),
});

export type OptionInfo = z.infer<typeof described> & { name: string; flag: string; required: boolean };

export function flagOf(name: string): string {
  return `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

/** An option as the command's argument, in help. */
export function argumentName({ flag }: OptionInfo): string {
  return flag.slice(2).toUpperCase();
}

const known = new WeakMap<z.ZodType, OptionInfo[]>();

/** Worked out once for each schema: a command asks several times, and each answer takes milliseconds. */
export function optionsOf(request: z.ZodType): OptionInfo[] {
  const options = known.get(request) ?? describeOptions(request);
  known.set(request, options);
  return options;
}

function describeOptions(request: z.ZodType): OptionInfo[] {
  const { properties = {}, required = [] } = z.toJSONSchema(request, { io: "input" });
  return Object.entries(properties)
    .filter(([name]) => name !== "pipeline")
    .map(([name, property]) => ({
      ...described.parse(property),
      name,
      flag: flagOf(name),
      required: required.includes(name),
    }));
}

/** Beside a request's options, a trigger notes under this key what asked for the run. */
export const ORIGIN_KEY = "$origin";

/** Accepts options spelled as flags or with underscores or spaces, and takes null to mean "not given". */
export function normaliseKeys(request: Record<string, unknown>): Record<string, unknown> {
  const normal = new Map<string, unknown>();
  for (const [key, value] of Object.entries(request)) {
    if (key === "$schema" || key === ORIGIN_KEY || value === null || value === undefined) continue;
    const name = key.replace(/^-+/, "").replace(/[-_ ]+([a-z])/g, (_match, letter: string) => letter.toUpperCase());
    if (normal.has(name)) {
      throw new InputError("bad-request", `${flagOf(name)} is given twice`, { fix: "Keep one of its spellings." });
    }
    normal.set(name, value);
  }
  return Object.fromEntries(normal);
}

const DECIMAL = /^\s*[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?\s*$/i;

/** Reads text as the option's own type, where that can mean only one thing. Anything else is left for the check. */
export function fromText(text: string, type: OptionInfo["type"]): unknown {
  if (type === "string") return text;
  if (type === "array") return text.split(",").flatMap((item) => item.trim() || []);
  if (type !== "boolean") return DECIMAL.test(text) ? Number(text) : text;
  if (/^(true|yes|on)$/i.test(text)) return true;
  return /^(false|no|off)$/i.test(text) ? false : text;
}
