import * as pulumi from "@pulumi/pulumi";
import type { StackSettings } from "../shared/settings/stack.js";
import { explained } from "./explained.js";
import type { TrainyardArgs } from "./plan/args.js";
import { type Plan, planStack } from "./plan/index.js";
import { builtRelease, type Release } from "./release.js";
import { createAlerts } from "./resources/alerts.js";
import { createCode } from "./resources/code.js";
import { addressesOf, createFunctions, openEndpoints } from "./resources/functions.js";
import { createImageBuilding } from "./resources/images.js";
import { announceUploads, createPushes, createTopics, keepDeadLetters } from "./resources/messaging.js";
import { createSchedules } from "./resources/schedules.js";
import { admitVertex, enableApis } from "./resources/services.js";
import { type Binding, Site } from "./resources/site.js";
import { createDataset, createStorage } from "./resources/storage.js";
import { createWorkflows } from "./resources/workflows.js";

/**
 * Trainyard on Google Cloud. `name` starts every resource's name, unless `args.name` is given.
 *
 * @example
 * export const { settings } = new Trainyard("trainyard", { project: "my-project", region: "us-central1" });
 */
export class Trainyard extends pulumi.ComponentResource {
  /** What the command line needs: `pulumi stack output settings --json > trainyard.stack.json`. */
  readonly settings: StackSettings;
  /** The URL of each endpoint, by name. */
  readonly endpoints: pulumi.Output<Record<string, string>>;
  /** Every role that the stack grants, with its reason. */
  readonly bindings: readonly Binding[];

  constructor(name: string, args: TrainyardArgs, options: pulumi.ComponentResourceOptions = {}, release?: Release) {
    const plan = planOrExplain({ ...args, name: args.name ?? name }, release);
    super("trainyard:index:Trainyard", name, {}, options);
    const site = new Site(plan, this);

    enableApis(site);
    createStorage(site);
    createDataset(site);
    createTopics(site);
    admitVertex(site);
    createImageBuilding(site);
    createFunctions(site, createCode(site));

    const addresses = addressesOf(site);
    const workflows = createWorkflows(site, addresses);
    const deadLetters = keepDeadLetters(site);
    const subscriptions = createPushes(site, addresses, [...workflows, deadLetters]);
    announceUploads(site, subscriptions);
    createSchedules(site, subscriptions);
    createAlerts(site, deadLetters);

    this.settings = plan.settings;
    this.endpoints = pulumi.output(openEndpoints(site, addresses));
    this.bindings = site.bindings;
    this.registerOutputs({ settings: this.settings, endpoints: this.endpoints });
  }
}

function planOrExplain(args: TrainyardArgs, release: Release | undefined): Plan {
  try {
    return planStack(args, release ?? builtRelease());
  } catch (error) {
    throw explained(error);
  }
}
