import { defineHandler, type Handler } from "../../shared/define/functions.js";
import type { Pipeline } from "../../shared/define/pipeline.js";
import { decodeRequest, parseRequestYaml } from "../../shared/define/request-text.js";
import { STARTS_RUNS, startRun } from "./start-run.js";

/** A message on the requests topic, from anyone who may publish there or from a schedule. */
export function onRequest(pipelines: readonly Pipeline[]): Handler<"request"> {
  return defineHandler({
    name: "on-request",
    title: "Looking at a request",
    trigger: "request",
    memoryMiB: 512,
    timeoutSeconds: 120,
    ...STARTS_RUNS,
    reads: [],
    writes: ["outbox"],

    async handle({ id, text, bytes }, context) {
      const name = `The message ${id}`;
      const read = async (): Promise<Record<string, unknown>> =>
        parseRequestYaml(await decodeRequest(bytes ?? text, name), name);
      await startRun(pipelines, { origin: `messages/${id}` }, read, context);
    },
  });
}
