import type { Builds, Engines } from "./builds.js";
import type { Bus } from "./bus.js";
import type { Clock } from "./clock.js";
import type { Containers } from "./containers.js";
import type { Executions } from "./executions.js";
import type { Http } from "./http.js";
import type { Log } from "./log.js";
import type { Objects } from "./objects.js";
import type { Vertex } from "./vertex.js";
import type { Warehouse } from "./warehouse.js";

/** Everything outside a function's own process. */
export interface Ports {
  objects: Objects;
  bus: Bus;
  warehouse: Warehouse;
  executions: Executions;
  http: Http;
  vertex: Vertex;
  containers: Containers;
  builds: Builds;
  engines: Engines;
  log: Log;
  clock: Clock;
}
