import { fileURLToPath } from "node:url";
import type { Context } from "../shared/define/functions.js";
import { BigQueryWarehouse } from "../shared/gcp/bigquery/index.js";
import { CloudStorageObjects } from "../shared/gcp/storage/index.js";
import { NetworkHttp } from "../shared/http/index.js";
import { systemClock } from "../shared/ports/clock.js";
import type { Objects } from "../shared/ports/objects.js";
import { noBuilds } from "./adapters/builds.js";
import { localContainers } from "./adapters/containers/index.js";
import { DuckDbWarehouse } from "./adapters/duckdb/index.js";
import { LocalEngines } from "./adapters/engines/index.js";
import { FolderObjects } from "./adapters/folders/index.js";
import { RoutedObjects } from "./adapters/routed-objects.js";
import { noVertex } from "./adapters/vertex.js";
import { signIn } from "./cloud/sign-in.js";
import type { Home } from "./home.js";
import { WorkerPool } from "./workers/pool.js";
import type { Notice } from "./workers/protocol.js";

export type LocalPorts = Omit<Context<"warehouse" | "vertex" | "containers" | "builds" | "engines">, "log"> & {
  http: NetworkHttp;
};

/** The adapters that are the same in every process. After `signal`, they refuse new work. */
export function localPorts(home: Home, signal?: AbortSignal): LocalPorts {
  const objects = signal ? stoppable(localObjects(), signal) : localObjects();
  const warehouse = new DuckDbWarehouse(home.warehouse, objects);
  const openFile = warehouse.open.bind(warehouse);
  // The work is always DuckDB's, but the user's own table may be in BigQuery.
  warehouse.open = async (database, name) =>
    database.startsWith("bq://")
      ? new BigQueryWarehouse(signIn(), objects).open(database, name)
      : openFile(database, name);
  return {
    objects,
    warehouse,
    http: new NetworkHttp({ stop: signal }),
    vertex: noVertex,
    containers: localContainers(process.env, signal),
    builds: noBuilds,
    engines: new LocalEngines(objects, process.env, signal),
    clock: systemClock,
    settings: home.settings,
  };
}

export function localObjects(): Objects {
  return new RoutedObjects(new FolderObjects(), () => new CloudStorageObjects(signIn()));
}

export function workerPool({ folder, settings }: Home, onNotice: (notice: Notice) => void): WorkerPool {
  const script = fileURLToPath(new URL("workers/main.js", import.meta.url));
  return new WorkerPool({ script, args: [folder, String(settings.workers)], size: settings.workers, onNotice });
}

/** A function in this process cannot be killed, so it is stopped at its next use of storage. */
function stoppable(objects: Objects, signal: AbortSignal): Objects {
  async function* checked<T>(items: AsyncIterable<T>): AsyncGenerator<T> {
    for await (const item of items) {
      signal.throwIfAborted();
      yield item;
    }
  }
  return new Proxy(objects, {
    get:
      (target, method: keyof Objects) =>
      (...args: unknown[]): unknown => {
        if (method === "list" || method === "stream") return checked(Reflect.apply(target[method], target, args));
        const call = target[method];
        return signal.aborted ? Promise.reject(signal.reason) : call && Reflect.apply(call, target, args);
      },
  });
}
