import { z } from "zod";
import { join } from "../../../shared/locations/index.js";
import { type PlannedFile, planCommit } from "../../../shared/runs/commit.js";
import { alreadyStaged, stage } from "../../../shared/runs/staging.js";
import { defineRunStep } from "../../../shared/runs/steps.js";
import { functionDockerfile } from "../builders/layout.js";
import { type Compiled, loadCompiled, programLocation } from "../compiled.js";
import { FILES, IMAGE_ARCHIVE } from "../files.js";
import { slugOf } from "../names.js";
import type { ChannelSummary, ComponentOutcome } from "../outcome.js";
import { componentReport } from "../report.js";
import { type PreparedRequest, preparedRequest } from "../request.js";
import { type Channel, interfaceOf } from "../spec/interface.js";
import { irYaml } from "../spec/ir.js";
import { componentYaml, LONE_RESULT } from "../spec/v1.js";
import { buildImage } from "./build-image.js";

/** Comes after the build, so that a failed one leaves no component, and the earlier output as it was. */
export const writeFiles = defineRunStep({
  name: "component-write-files",
  title: "Writing the component",
  memoryMiB: 1024,
  timeoutSeconds: 300,
  reads: [],
  writes: ["scratch"],
  uses: [],
  request: preparedRequest,
  result: z.null(),

  async run(run, context) {
    const { objects, settings } = context;
    const { request } = run;
    const { prepared } = request;
    const built = await buildImage.recall(run);
    const outcome: ComponentOutcome = { status: "succeeded", counts: {}, metrics: {}, outputs: {}, warnings: [] };
    const files: PlannedFile[] = [];
    const add = async (key: keyof typeof FILES, content: string | Buffer): Promise<void> => {
      files.push(await stage(run, FILES[key], content));
      outcome.outputs[key] = join(request.out, FILES[key]);
    };

    const compiled = prepared.kind === "function" ? await loadCompiled(prepared, context) : undefined;
    if (compiled && prepared.kind === "function") {
      const { signature } = compiled;
      const image = built?.image ?? prepared.target ?? `${slugOf(signature.name)}:latest`;
      const program = await objects.read(programLocation(settings, prepared));
      await add("component", componentYaml(signature, image));
      if (request.ir) await add("ir", irYaml(signature, image));
      await add("program", program);
      await add("dockerfile", functionDockerfile(request.baseImage));
      Object.assign(outcome, figuresOf(compiled, program.length));
      outcome.warnings.push(...compiled.warnings, ...(built ? [] : [notBuilt(image, request)]));
    }
    if (built) {
      const { warnings, reused, blobs, ...image } = built;
      context.log.write({ severity: "INFO", message: "Image built", image: image.image, reused, blobs });
      await add("reference", `${image.image}\n`);
      if (image.archive) {
        files.push(await alreadyStaged(run, IMAGE_ARCHIVE, image.archive));
        image.archive = outcome.outputs.archive = join(request.out, IMAGE_ARCHIVE);
      }
      outcome.metrics.image = image;
      outcome.outputs.image = image.image;
      outcome.warnings.push(...warnings);
    }
    await add("report", componentReport({ run: run.record, request, outcome, compiled }));
    await planCommit(run, { outcome, provisional: false, files, requires: [] });
    return null;
  },
});

function figuresOf({ signature, contents }: Compiled, bytes: number): Pick<ComponentOutcome, "counts" | "metrics"> {
  const { inputs, outputs } = interfaceOf(signature, LONE_RESULT);
  const packages = contents.filter((one) => one.package).length;
  return {
    counts: { inputs: inputs.length, outputs: outputs.length, files: contents.length - packages, packages, bytes },
    metrics: { component: { name: signature.name, inputs: inputs.map(summaryOf), outputs: outputs.map(summaryOf) } },
  };
}

function summaryOf({ name, flag, type, artifact, description, default: value, conditional }: Channel): ChannelSummary {
  const optional = conditional === true || value !== undefined;
  return { name, flag, type: artifact ?? type.v1, description, optional, default: value };
}

function notBuilt(image: string, { builder }: PreparedRequest): string {
  const remedy = builder === "none" ? "Build" : "Add --target-image to build one, or build";
  return `No image was built, so the component names ${image}. ${remedy} the Dockerfile under that name.`;
}
