import { COMMAND } from "../builders/layout.js";
import { slugOf } from "../names.js";
import type { Signature } from "../runtime/signature.js";
import { type Channel, interfaceOf } from "./interface.js";
import { type Document, toYaml } from "./yaml.js";

/** The component as Kubeflow Pipelines 2 compiles one: a pipeline of one task. */
export function irYaml(signature: Signature, image: string): string {
  const name = slugOf(signature.name);
  const { inputs, outputs } = interfaceOf(signature, "Output");
  const definitions = { inputDefinitions: byKind(inputs, define), outputDefinitions: byKind(outputs, define) };
  const args = [...inputs.flatMap(inputArguments), ...outputs.flatMap(outputArguments)];
  const task = {
    taskInfo: { name },
    componentRef: { name: `comp-${name}` },
    cachingOptions: { enableCache: true },
    inputs: byKind(inputs, (one) => ({ [`componentInput${one.artifact ? "Artifact" : "Parameter"}`]: one.name })),
  };
  const handedOn = byKind(outputs, (one) =>
    one.artifact
      ? { artifactSelectors: [{ producerSubtask: name, outputArtifactKey: one.name }] }
      : { valueFromParameter: { producerSubtask: name, outputParameterKey: one.name } },
  );
  const document = toYaml({
    schemaVersion: "2.1.0",
    sdkVersion: "trainyard",
    pipelineInfo: { name, description: signature.description || undefined },
    components: { [`comp-${name}`]: { executorLabel: `exec-${name}`, ...definitions } },
    deploymentSpec: { executors: { [`exec-${name}`]: { container: { image, command: COMMAND, args } } } },
    root: { ...definitions, dag: { tasks: { [name]: task }, outputs: handedOn } },
  });
  return heading(name, signature.description) + document;
}

/** Kubeflow's loader takes the description from a comment that starts on the third line. */
function heading(name: string, description: string): string {
  const label = "Description: ";
  const lines = description.split("\n").map((line, at) => (at === 0 ? label : " ".repeat(label.length)) + line);
  return ["PIPELINE DEFINITION", `Name: ${name}`, ...(description ? lines : [])]
    .map((line) => `# ${line.replace(/[\p{Cc}\p{Zl}\p{Zp}\ufeff\ufffe\uffff]/gu, " ")}\n`)
    .join("");
}

function byKind(channels: readonly Channel[], write: (channel: Channel) => Document): Document | undefined {
  const section = (files: boolean): Document | undefined => {
    const chosen = channels.filter(({ artifact }) => (artifact !== undefined) === files);
    return chosen.length > 0 ? Object.fromEntries(chosen.map((one) => [one.name, write(one)])) : undefined;
  };
  return channels.length > 0 ? { parameters: section(false), artifacts: section(true) } : undefined;
}

function define({ type, artifact, description, default: defaultValue, conditional }: Channel): Document {
  const common = { description, isOptional: conditional || defaultValue !== undefined || undefined };
  if (!artifact) return { parameterType: type.ir, defaultValue, ...common };
  const schemaTitle = artifact.includes(".") ? artifact : `system.${artifact}`;
  return { artifactType: { schemaTitle, schemaVersion: "0.0.1" }, ...common };
}

function inputArguments({ name, flag, artifact, conditional }: Channel): string[] {
  const given = [flag, artifact ? `{{$.inputs.artifacts['${name}'].path}}` : `{{$.inputs.parameters['${name}']}}`];
  // Loaders know this placeholder by its first characters, spaced as Python writes JSON.
  const list = given.map((word) => JSON.stringify(word)).join(", ");
  return conditional ? [`{"IfPresent": {"InputName": "${name}", "Then": [${list}]}}`] : given;
}

function outputArguments({ name, flag, artifact }: Channel): string[] {
  return [
    flag,
    artifact ? `{{$.outputs.artifacts['${name}'].path}}` : `{{$.outputs.parameters['${name}'].output_file}}`,
  ];
}
