import { randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import { pipelines } from "../../functions/index.js";
import { collect } from "../../shared/collections/index.js";
import type { Pipeline } from "../../shared/define/pipeline.js";
import { sha256 } from "../../shared/digest/index.js";
import { InputError, PermanentError, TrainyardError } from "../../shared/errors/index.js";
import { join } from "../../shared/locations/index.js";
import { TOPICS } from "../../shared/settings/stack.js";
import { unlessMissing } from "../../shared/stored/index.js";
import { type CloudRunOptions, submit } from "./run.js";
import { type Deployed, withStack } from "./stack.js";

export interface Finding {
  check: string;
  passed: boolean;
  /** What is wrong and what to do, when the check failed. */
  problem?: string;
  fix?: string;
}

export interface DoctorOptions extends Omit<CloudRunOptions, "onEvent"> {
  /** How long a trigger may take to answer. By default 180, as a new one can take two minutes to work. */
  triggerSeconds?: number;
  onCheck?(check: string): void;
  onFinding?(finding: Finding): void;
}

type Check = [title: string, perform: () => Promise<unknown>];

/** Tries each part of a deployed stack the way that a run would. It trains nothing that costs more than a few seconds. */
export async function doctor(options: DoctorOptions = {}): Promise<Finding[]> {
  if (!((options.triggerSeconds ?? 1) > 0)) {
    throw new InputError("bad-request", "--trigger-seconds must be a number above 0", {
      fix: "Leave it out to use the default.",
    });
  }
  return withStack(options, async (deployed) => {
    const { stack } = deployed;
    const hosted = pipelines.filter(({ name }) => stack.pipelines.includes(name));
    const findings: Finding[] = [];
    const perform = async (checks: Check[]): Promise<void> => {
      for (const [check, work] of checks) {
        options.signal?.throwIfAborted();
        options.onCheck?.(check);
        const finding = await work().then(
          (): Finding => ({ check, passed: true }),
          (error: unknown): Finding => {
            if (!(error instanceof TrainyardError)) throw error;
            return { check, passed: false, problem: error.message, fix: error.fix };
          },
        );
        findings.push(finding);
        options.onFinding?.(finding);
      }
    };

    await perform(
      Object.entries(stack.buckets).map(([role, bucket]) => [`The ${role} bucket`, () => listable(deployed, bucket)]),
    );
    // Every other check goes through the buckets, and would only repeat their errors.
    if (findings.some(({ passed }) => !passed)) return findings;
    await perform([
      ...hosted
        .flatMap(({ assets }) => assets)
        .map((asset): Check => [`The file ${asset.path}`, () => intact(deployed, asset)]),
      ["The inbox trigger", () => uploadAnswered(deployed, options)],
      ["The requests topic", () => messageAnswered(deployed, options)],
      ...hosted.map((pipeline): Check => [`A tiny ${pipeline.name} run`, () => tinyRun(deployed, pipeline, options)]),
    ]);
    return findings;
  });
}

function listable({ objects }: Deployed, bucket: string): Promise<unknown> {
  return collect(objects.list(`gs://${bucket}`, { skipFolder: () => true }));
}

async function intact({ objects, settings }: Deployed, asset: Pipeline["assets"][number]): Promise<void> {
  const location = join(settings.state, asset.path);
  const bytes = await unlessMissing(objects.read(location));
  if (bytes && sha256(bytes) === asset.sha256) return;
  throw new PermanentError("asset-missing", `${location} is ${bytes ? "not the expected file" : "missing"}`, {
    fix: `Run "pulumi up --refresh", or copy ${asset.url} there.`,
  });
}

/** A trigger is tried with a request that must be rejected. The rejection proves the whole path, and costs no run. */
async function uploadAnswered(deployed: Deployed, options: DoctorOptions): Promise<void> {
  const mark = `doctor-${randomUUID()}`;
  const uri = `gs://${deployed.stack.buckets.inbox}/doctor/${mark}.run.json`;
  await deployed.objects.write(uri, JSON.stringify({ pipeline: mark }));
  await awaitRejection(deployed, "doctor", mark, "on-upload", options).finally(() => deployed.objects.delete(uri));
}

async function messageAnswered(deployed: Deployed, options: DoctorOptions): Promise<void> {
  const mark = `doctor-${randomUUID()}`;
  await deployed.bus.publish(TOPICS.requests, [{ pipeline: mark }]);
  await awaitRejection(deployed, "messages", mark, "on-request", options);
}

async function awaitRejection(
  { objects, stack }: Deployed,
  folder: string,
  mark: string,
  handler: string,
  { signal, triggerSeconds = 180 }: DoctorOptions,
): Promise<void> {
  const seen = new Set<string>();
  const startMs = Date.now();
  while (Date.now() - startMs < triggerSeconds * 1000) {
    await setTimeout(1000, undefined, { signal });
    for await (const { uri, updatedMs } of objects.list(`gs://${stack.buckets.output}/rejected/${folder}`)) {
      if (seen.has(uri) || updatedMs < startMs - 3_600_000) continue;
      seen.add(uri);
      if ((await unlessMissing(objects.read(uri)))?.includes(mark)) return objects.delete(uri);
    }
  }
  throw new PermanentError("trigger-silent", `${stack.name}-${handler} did not answer within ${triggerSeconds} s`, {
    fix: `Run "pulumi up --refresh" to restore its subscription and roles. If that changes nothing, read its log: gcloud functions logs read ${stack.name}-${handler} --region ${stack.region} --project ${stack.project}`,
  });
}

/** Each function of the run works under its own identity, so a disabled API or a missing role shows here. */
async function tinyRun(deployed: Deployed, pipeline: Pipeline, { signal }: DoctorOptions): Promise<void> {
  const { objects, stack } = deployed;
  const { request } = await pipeline.demo(objects, `gs://${stack.buckets.inbox}/data/doctor/${pipeline.name}`, "tiny");
  const out = `gs://${stack.buckets.output}/doctor/${pipeline.name}`;
  await submit(deployed, { ...request, [pipeline.outputOption]: out, force: true }, { signal });
}
