/** A function's signature in Kubeflow's terms, which both formats are written from. */
import { kubeflowName } from "../names.js";
import { baseOf, describe } from "../runtime/shapes.js";
import type { Parameter, Port, Signature, Value } from "../runtime/signature.js";

export const TYPES = {
  string: { v1: "String", ir: "STRING" },
  integer: { v1: "Integer", ir: "NUMBER_INTEGER" },
  number: { v1: "Float", ir: "NUMBER_DOUBLE" },
  boolean: { v1: "Boolean", ir: "BOOLEAN" },
  list: { v1: "JsonArray", ir: "LIST" },
  object: { v1: "JsonObject", ir: "STRUCT" },
} as const;

export interface Channel {
  name: string;
  flag: string;
  description: string | undefined;
  type: (typeof TYPES)[keyof typeof TYPES];
  /** Set for a file, in place of the type. */
  artifact?: string;
  default?: Value;
  /** An input that may be left out and has no stated default, so that its flag is passed only when it is given. */
  conditional?: boolean;
}

/** `loneName` is what the format calls a function's only result. */
export function interfaceOf(signature: Signature, loneName: string): { inputs: Channel[]; outputs: Channel[] } {
  const { parameters, result, parts } = signature;
  const isWritten = ({ file }: Parameter): boolean => file?.role === "output";
  const files = parameters.filter(isWritten).map((one) => ({ ...channelOf(one), artifact: one.file?.artifact }));
  const name = files.some((file) => file.name === loneName.toLowerCase()) ? "return_value" : loneName;
  const results = result && parts.length === 0 ? [{ ...channelOf(result), name }] : parts.map(channelOf);
  return { inputs: parameters.filter((one) => !isWritten(one)).map(inputOf), outputs: [...results, ...files] };
}

function inputOf(parameter: Parameter): Channel {
  const value = statedDefault(parameter);
  const conditional = parameter.optional && value === undefined;
  return { ...channelOf(parameter), artifact: parameter.file?.artifact, default: value, conditional };
}

/** Argo and Kubernetes fill in what follows these in a container's arguments. */
const PLACEHOLDER = /\{\{|\$[($]/;

/** A default that Kubeflow would change is left to the function. It holds integers as doubles. */
function statedDefault({ shape, default: value }: Parameter): Value | undefined {
  if (value === undefined || PLACEHOLDER.test(JSON.stringify(value))) return undefined;
  if (shape.kind !== "bigint") return value;
  return Number.isSafeInteger(Number(value)) ? Number(value) : undefined;
}

/** Kubeflow has no type for a choice, so the description gives it. */
function channelOf({ name, flag, description, shape }: Port): Channel {
  const choices = shape.kind === "choice" ? `(${describe(shape)})` : "";
  return {
    name: kubeflowName(name),
    flag,
    description: `${description} ${choices}`.trim() || undefined,
    type: TYPES[baseOf(shape) ?? "object"],
  };
}
