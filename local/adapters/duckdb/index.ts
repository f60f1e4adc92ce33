import { createReadStream, createWriteStream } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { DuckDBResult } from "@duckdb/node-api";
import type { z } from "zod";
import type { Objects } from "../../../shared/ports/objects.js";
import {
  type Columns,
  checkedName,
  columnList,
  type Dialect,
  jsonLines,
  type NativeSource,
  type Row,
  type Sql,
  sql,
  type UserTable,
  type Warehouse,
  withoutNulls,
} from "../../../shared/ports/warehouse.js";
import { readNatively } from "./native.js";
import { explainDuckDb, openSession, quoteName, quotePath, quoteText, type Session } from "./session.js";
import { MemoryTables, ParquetTables, type Statement, type TableStore } from "./stores.js";
import { openUserTable } from "./user-tables.js";

const TYPES = { text: "VARCHAR", integer: "BIGINT" };
/** Room for some twelve million pairs and the tables made of them. Beyond it they spill to disk. */
const TOGETHER_MEMORY = "1GB";

/** The warehouse port on DuckDB: a database for each call, and tables at rest as Parquet files under `folder`. */
export class DuckDbWarehouse implements Warehouse {
  readonly dialect: Dialect = { sha256Hex: (text) => sql`sha256(${text})` };
  private readonly spillFolder: string;

  constructor(
    private readonly folder: string,
    private readonly objects: Objects,
    private readonly store: TableStore = new ParquetTables(join(folder, "tables")),
  ) {
    this.spillFolder = join(folder, "spill");
  }

  /** Rows pass through a file of JSON Lines, which is far quicker than handing DuckDB a cell at a time. */
  load<C extends Columns>(name: string, columns: C, rows: Iterable<Row<C>> | AsyncIterable<Row<C>>): Promise<void> {
    const types = Object.entries(columns).map(
      ([column, type]) => `${quoteName(checkedName(column))}: '${TYPES[type]}'`,
    );
    return this.withSession(async (session) => {
      const staged = join(session.folder, "rows.jsonl");
      await pipeline(jsonLines(rows, withoutNulls), createWriteStream(staged, { highWaterMark: 1 << 20 }));
      const options = `format = 'newline_delimited', columns = {${types.join(", ")}}, hive_partitioning = false`;
      await this.store.keep(session, name, {
        text: `SELECT * FROM read_json(${quotePath(staged)}, ${options})`,
        values: [],
      });
    });
  }

  loadNatively(name: string, source: NativeSource, columns: Record<string, string>): Promise<boolean> {
    return this.withSession((session) =>
      readNatively(session, source, columns, (text, check) =>
        this.store.keep(session, name, { text, values: [] }, check),
      ),
    );
  }

  together<T>(kept: readonly string[], work: (warehouse: Warehouse) => Promise<T>): Promise<T> {
    return this.withSession(async (session) => {
      await session.connection.run(`SET memory_limit = '${TOGETHER_MEMORY}'`);
      const held = new MemoryTables(session, this.store);
      const result = await work(new DuckDbWarehouse(this.folder, this.objects, held));
      for (const name of kept)
        await this.store.keep(session, name, { text: `FROM ${await held.find(name)}`, values: [] });
      return result;
    });
  }

  create(name: string, query: Sql): Promise<void> {
    return this.withSession(async (session) => this.store.keep(session, name, await this.render(query)));
  }

  query<T>(query: Sql, row: z.ZodType<T>): AsyncGenerator<T> {
    return this.streamed(query, async function* (result) {
      const names = result.columnNames();
      for await (const rows of result.yieldRowsJs()) {
        for (const cells of rows) {
          const record: Record<string, unknown> = {};
          names.forEach((name, at) => {
            const cell = cells[at];
            record[name] = typeof cell === "bigint" ? Number(cell) : cell;
          });
          yield row.parse(record);
        }
      }
    });
  }

  numbers(query: Sql, columns: readonly string[]): AsyncGenerator<Float64Array[]> {
    const doubles = columnList(columns, (name) => `CAST(${name} AS DOUBLE)`);
    return this.streamed(sql`SELECT ${doubles} FROM (${query})`, async function* (result) {
      for await (const chunk of result) {
        yield columns.map((_name, at) => {
          const vector = chunk.getColumnVector(at);
          const values = new Float64Array(chunk.rowCount);
          for (let row = 0; row < values.length; row++) values[row] = vector.getItem(row) as number;
          return values;
        });
      }
    });
  }

  export(query: Sql, uri: string): Promise<void> {
    return this.withSession(async ({ connection, folder }) => {
      const { text, values } = await this.render(query);
      const staged = join(folder, "export.jsonl");
      await connection.run(`COPY (${text}) TO ${quoteText(staged)} (FORMAT json)`, values);
      await this.objects.write(uri, createReadStream(staged));
    });
  }

  open(database: string, name?: string): Promise<UserTable> {
    return openUserTable(this.spillFolder, database, name);
  }

  private async session(): Promise<Session> {
    return this.store.session ?? openSession(this.spillFolder);
  }

  private async *streamed<T>(query: Sql, read: (result: DuckDBResult) => AsyncIterable<T>): AsyncGenerator<T> {
    const { text, values } = await this.render(query);
    const session = await this.session();
    try {
      yield* read(await session.connection.stream(text, values));
    } catch (error) {
      throw explainDuckDb(error, this.folder);
    } finally {
      await session.close();
    }
  }

  private async render(query: Sql): Promise<Statement> {
    const statement: Statement = { text: "", values: [] };
    for (const piece of query.pieces) {
      if (typeof piece === "string") statement.text += piece;
      else if ("value" in piece) {
        const { value } = piece;
        statement.text += `$${statement.values.push(typeof value === "number" ? BigInt(value) : value)}`;
      } else statement.text += await this.store.find(piece.table);
    }
    return statement;
  }

  private async withSession<T>(work: (session: Session) => Promise<T>): Promise<T> {
    const session = await this.session();
    try {
      return await work(session);
    } catch (error) {
      throw explainDuckDb(error, this.folder);
    } finally {
      await session.close();
    }
  }
}
