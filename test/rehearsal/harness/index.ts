/** Deploys a stack onto loopback, from nothing but the resources that the Pulumi program declares. */
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TrainyardArgs } from "../../../infra/plan/args.js";
import { EMULATORS_VARIABLE } from "../../../shared/gcp/connection.js";
import { resourceName, type StackSettings } from "../../../shared/settings/stack.js";
import type { StandInOptions } from "../../stand-ins/gatekeeper.js";
import { type Graph, stackGraph } from "../../support/graph.js";
import { Functions, type Platform } from "./functions.js";
import { Iam, OWNER } from "./iam.js";
import { Messaging } from "./messaging.js";
import { type Existing, type Services, startServices } from "./services.js";

export interface Faults extends Pick<StandInOptions, "losesReply">, Partial<Pick<Platform, "around">> {
  deliversTwice?: boolean;
  noReservation?: boolean;
}

export interface Cloud extends Services {
  /** Its bindings, triggers and variables are read at each use, so a test can take one away. */
  graph: Graph;
  settings: StackSettings;
  iam: Iam;
  functions: Functions;
  messaging: Messaging;
  /** Set them at any time. */
  faults: Faults;
  /** Every line that a function or a workflow has written. Set REHEARSAL_LOG=1 to see them as they come. */
  logs: Array<{ source: string; line: string }>;
  /** The settings, as `pulumi stack output settings --json` saves them. */
  stackFile: string;
  /** The variables for a user's own `trainyard` process. By default the user owns the project. */
  env(caller?: string): Record<string, string>;
  /** Fires the Cloud Scheduler job `tick`, or `schedule-NAME`. */
  fire(job: string): void;
  /** Waits until no message is on its way and no execution is active. */
  settled(): Promise<void>;
  close(): Promise<void>;
}

/** The buckets and datasets that the stack's settings list exist from the start, and are empty. */
export async function deploy(args: Partial<TrainyardArgs> = {}, options: Existing = {}): Promise<Cloud> {
  const graph = await stackGraph(args);
  const { settings } = graph;
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "trainyard-rehearsal-")));
  const stackFile = join(folder, "trainyard.stack.json");
  writeFileSync(stackFile, JSON.stringify(settings));

  const iam = new Iam(graph);
  const platform: Platform = {
    graph,
    iam,
    folder,
    emulatorsFor(caller) {
      const addresses = Object.entries(services).map(([name, { address }]) => [name, address]);
      return { [EMULATORS_VARIABLE]: JSON.stringify({ caller, ...Object.fromEntries(addresses) }) };
    },
    print(source, line) {
      cloud.logs.push({ source, line });
      if (process.env.REHEARSAL_LOG) process.stderr.write(`${source}: ${line}\n`);
    },
    around: (name, send) => cloud.faults.around?.(name, send) ?? send(),
  };
  const functions = new Functions(platform);
  const messaging = new Messaging({
    graph,
    iam,
    functions,
    pubsub: () => services.pubsub,
    deliversTwice: () => cloud.faults.deliversTwice ?? false,
  });
  const losesReply = (call: string, subject: string): boolean => cloud.faults.losesReply?.(call, subject) ?? false;
  const existing = existingFor(settings, options);
  const services: Services = await startServices(platform, { functions, messaging }, existing, {
    losesReply,
    hasReservation: () => !cloud.faults.noReservation,
  });

  const cloud: Cloud = {
    ...services,
    graph,
    settings,
    iam,
    functions,
    messaging,
    faults: {},
    logs: [],
    stackFile,
    env: (caller = OWNER) => ({ ...platform.emulatorsFor(caller), TRAINYARD_STACK: stackFile }),
    fire: (job) => messaging.fire(resourceName(settings, job)),
    async settled() {
      do {
        await messaging.delivered();
        await services.workflows.idle();
      } while (!messaging.isIdle);
    },
    async close() {
      messaging.close();
      for (const execution of services.workflows.executions) execution.cancel();
      await functions.close();
      await Promise.all(Object.values(services).map((service) => service.close()));
      rmSync(folder, { recursive: true, force: true });
    },
  };
  return cloud;
}

function existingFor(settings: StackSettings, { buckets = [], publicBuckets = [], datasets }: Existing): Existing {
  return {
    buckets: [...settings.readBuckets, ...settings.writeBuckets, ...buckets],
    publicBuckets: [...settings.publicBuckets, ...publicBuckets],
    datasets: { ...Object.fromEntries(settings.readDatasets.map((name) => [name, settings.region])), ...datasets },
  };
}
