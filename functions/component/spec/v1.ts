import { COMMAND } from "../builders/layout.js";
import type { Signature } from "../runtime/signature.js";
import { type Channel, interfaceOf } from "./interface.js";
import { type Document, toYaml } from "./yaml.js";

export const LONE_RESULT = "output";

/** The component in the format that both Kubeflow Pipelines 1 and 2 load. */
export function componentYaml(signature: Signature, image: string): string {
  const { inputs, outputs } = interfaceOf(signature, LONE_RESULT);
  const args = [...inputs.flatMap(argumentsOf), ...outputs.flatMap(({ flag, name }) => [flag, { outputPath: name }])];
  return toYaml({
    name: signature.name,
    description: signature.description || undefined,
    inputs: inputs.map(declare),
    outputs: outputs.map(declare),
    implementation: { container: { image, command: COMMAND, args } },
  });
}

/** With `optional` beside a default, version 1 would drop the value and leave its flag. */
function declare({ name, type, artifact, description, default: value, conditional }: Channel): Document {
  const text = value === undefined || typeof value === "string" ? value : JSON.stringify(value);
  return { name, type: artifact ?? type.v1, description, default: text, optional: conditional || undefined };
}

function argumentsOf({ name, flag, artifact, conditional }: Channel): Document[] {
  const given = [flag, { [artifact ? "inputPath" : "inputValue"]: name }];
  // biome-ignore lint/suspicious/noThenProperty: the format's own key
  return conditional ? [{ if: { cond: { isPresent: name }, then: given } }] : given;
}
