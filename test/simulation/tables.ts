/**
 * A world's warehouse tables. Starting DuckDB would be most of a seed's cost, so a table is known by a digest of how it
 * was made, and is made for real only when a statement that no world has yet run needs it.
 */
import { z } from "zod";
import { DuckDbWarehouse } from "../../local/adapters/duckdb/index.js";
import { collect } from "../../shared/collections/index.js";
import { type Columns, type Row, Sql } from "../../shared/ports/warehouse.js";
import { tempFolder } from "../support/folders.js";
import { keyOf, remembered } from "./memo.js";
import { MemoryObjects } from "./memory-objects.js";

export const { dialect } = new DuckDbWarehouse("", new MemoryObjects());

const firstTime = remembered((_statement: unknown, run: () => Promise<unknown>) => run());

export class Tables {
  private readonly digests = new Map<string, string>();
  private readonly unmade = new Map<string, () => Promise<void>>();
  private opened?: DuckDbWarehouse;

  async load<C extends Columns>(name: string, columns: C, rows: Row<C>[]): Promise<void> {
    await this.define(name, JSON.stringify([columns, rows]), (digest) => this.real().load(digest, columns, rows));
  }

  async create(name: string, query: Sql): Promise<void> {
    const fixed = this.fix(query);
    await this.define(name, fixed, async (digest) => (await this.readyFor(fixed)).create(digest, fixed));
  }

  async rows(query: Sql): Promise<unknown[]> {
    return this.answer(query, "rows", (real, fixed) => real.query(fixed, z.unknown()));
  }

  async numbers(query: Sql, columns: readonly string[]): Promise<Float64Array[][]> {
    return this.answer(query, columns, (real, fixed) => real.numbers(fixed, columns));
  }

  private async define(name: string, recipe: unknown, make: (digest: string) => Promise<void>): Promise<void> {
    const digest = `t${keyOf(recipe)}`;
    this.unmade.set(digest, () => make(digest));
    await firstTime(digest, () => this.make(digest));
    this.digests.set(name, digest);
  }

  private async answer<T>(
    query: Sql,
    form: unknown,
    ask: (real: DuckDbWarehouse, fixed: Sql) => AsyncIterable<T>,
  ): Promise<T[]> {
    const fixed = this.fix(query);
    const found = await firstTime([fixed, form], async () => collect(ask(await this.readyFor(fixed), fixed)));
    return structuredClone(found as T[]);
  }

  /** The query over its tables as they are now. A table that does not exist keeps its name, for DuckDB to refuse. */
  private fix({ pieces }: Sql): Sql {
    const fixed = pieces.map((piece) =>
      typeof piece === "object" && "table" in piece ? { table: this.digests.get(piece.table) ?? piece.table } : piece,
    );
    return new Sql(fixed);
  }

  private async readyFor({ pieces }: Sql): Promise<DuckDbWarehouse> {
    for (const piece of pieces) if (typeof piece === "object" && "table" in piece) await this.make(piece.table);
    return this.real();
  }

  private async make(digest: string): Promise<void> {
    await this.unmade.get(digest)?.();
    this.unmade.delete(digest);
  }

  private real(): DuckDbWarehouse {
    this.opened ??= new DuckDbWarehouse(tempFolder(), new MemoryObjects());
    return this.opened;
  }
}
