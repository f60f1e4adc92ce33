/** The pipelines' HTTP endpoints. They have a worker of their own, so that a call never waits behind a run. */
import { z } from "zod";
import { pipelines } from "../../../functions/index.js";
import type { Endpoint } from "../../../shared/define/functions.js";
import { type EndpointReply, serveEndpoint } from "../../../shared/define/serve.js";
import { fromErrorBody, InputError } from "../../../shared/errors/index.js";
import { resolve, within } from "../../../shared/locations/index.js";
import { isRecord } from "../../../shared/tables/index.js";
import { Home } from "../../home.js";
import { workerPool } from "../../ports.js";
import type { WorkerPool } from "../../workers/pool.js";
import { isReallyUnder } from "../runs/outputs.js";
import type { Yard } from "../yard.js";
import { locateModel } from "./catalog.js";

export interface Hosted {
  pipeline: string;
  endpoint: Endpoint;
}

export function hostedEndpoints(): Hosted[] {
  return pipelines.flatMap(({ name, functions }) =>
    functions.flatMap((endpoint) => (endpoint.kind === "endpoint" ? { pipeline: name, endpoint } : [])),
  );
}

export class Endpoints {
  private readonly pool: WorkerPool;

  constructor(private readonly yard: Yard) {
    this.pool = workerPool(new Home({ home: yard.home.folder, workers: 1 }), () => {});
  }

  call({ pipeline, endpoint }: Hosted, body: unknown, line: { method: string; path: string }): Promise<EndpointReply> {
    const run = async (input: unknown): Promise<unknown> => {
      const result = await this.pool.submit({ name: endpoint.name, body: await this.confine(input, pipeline) });
      if (result.of === "crash") throw fromErrorBody(result.error);
      if (result.of !== "endpoint") throw new Error(`${endpoint.name} did not answer as an endpoint`);
      if (result.reply.status !== 200) throw fromErrorBody(result.reply.body);
      return result.reply.body;
    };
    return serveEndpoint({ ...endpoint, input: z.unknown(), run }, body, this.yard.triggers.context(), line);
  }

  close(): Promise<void> {
    return this.pool.close();
  }

  /** A caller may name only the server's own models, and files in its inbox and output. */
  private async confine(input: unknown, pipeline: string): Promise<unknown> {
    if (!isRecord(input)) return input;
    const { model, images } = input;
    const place = (image: unknown): unknown => (typeof image === "string" ? this.ownFile(image) : image);
    return {
      ...input,
      ...(typeof model === "string" && model && { model: await locateModel(this.yard, model, pipeline) }),
      ...(Array.isArray(images) && { images: await Promise.all(images.map(place)) }),
    };
  }

  private async ownFile(given: string): Promise<string> {
    const { inbox, output } = this.yard.site;
    const location = resolve(inbox, given);
    for (const folder of [inbox, output]) {
      const path = within(folder, location);
      if (path && (await isReallyUnder(folder, path))) return location;
    }
    throw new InputError("forbidden-location", `${given} is not a file in the inbox or the output`, {
      fix: 'Send the file itself, as {"name": "1.jpg", "content": "BASE64"}.',
    });
  }
}
