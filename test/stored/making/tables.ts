import { z } from "zod";
import { DuckDbWarehouse } from "../../../local/adapters/duckdb/index.js";
import { collect } from "../../../shared/collections/index.js";
import type { Tables } from "../../simulation/tables.js";
import type { World } from "../../simulation/world.js";

/** Has a world keep its tables as one machine does: as files in `folder`. */
export function restTablesIn(folder: string, world: World) {
  const real = new DuckDbWarehouse(folder, world.objects);
  const tables: Pick<Tables, keyof Tables> = {
    load: (name, columns, rows) => real.load(name, columns, rows),
    create: (name, query) => real.create(name, query),
    rows: (query) => collect(real.query(query, z.unknown())),
    numbers: (query, columns) => collect(real.numbers(query, columns)),
  };
  Object.assign(world, { tables });
}
