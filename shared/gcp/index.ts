import type { Context, Service } from "../define/functions.js";
import { NetworkHttp } from "../http/index.js";
import { systemClock } from "../ports/clock.js";
import { settingsOf } from "../settings/buckets.js";
import type { StackSettings } from "../settings/stack.js";
import { artifactRegistry } from "./artifact-registry.js";
import { BigQueryWarehouse } from "./bigquery/index.js";
import { CloudBuild, noEngines } from "./builds/index.js";
import { confinedObjects } from "./confined-objects.js";
import type { Connection } from "./connection.js";
import { cloudLog } from "./log.js";
import { PubSubBus } from "./pubsub/index.js";
import { CloudStorageObjects } from "./storage/index.js";
import { VertexAi } from "./vertex/index.js";
import { WorkflowExecutions } from "./workflows/index.js";

/** Every port on Google Cloud, held to what the stack lists. No client is loaded until a function uses it. */
export function googleContext(connection: Connection, stack: StackSettings): Context<Service> {
  const { dataset, region, readDatasets, allowedHosts } = stack;
  const objects = confinedObjects(new CloudStorageObjects(connection), stack);
  return {
    objects,
    bus: new PubSubBus(connection, stack),
    warehouse: new BigQueryWarehouse(connection, objects, { dataset, region, readDatasets }),
    executions: new WorkflowExecutions(connection, stack),
    http: new NetworkHttp({ guard: { allowedHosts } }),
    vertex: new VertexAi(connection, stack),
    containers: artifactRegistry(connection, stack),
    builds: new CloudBuild(connection, stack),
    engines: noEngines,
    log: cloudLog,
    clock: systemClock,
    settings: settingsOf(stack),
  };
}
