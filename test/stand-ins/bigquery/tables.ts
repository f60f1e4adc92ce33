/** Datasets and tables, kept in DuckDB. A dataset is a schema named PROJECT.DATASET. */
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DuckDBInstance, type DuckDBValue } from "@duckdb/node-api";
import { Refusal } from "./refusals.js";
import { type Field, fieldOf, type Rows, rowOf } from "./wire.js";

export interface TableReference {
  projectId: string;
  datasetId: string;
  tableId: string;
}

export interface Table {
  type: "TABLE" | "VIEW";
  creationTime: number;
  lastModifiedTime: number;
  /** Rows in the streaming buffer. They come last in the table, and only a query sees them. */
  buffered: number;
}

/** What GoogleSQL has and DuckDB lacks. No result depends on which hash it is, so it need not be Google's. */
const PRELUDE = `
  SET GLOBAL default_null_order = 'NULLS_FIRST_ON_ASC_LAST_ON_DESC';
  CREATE MACRO to_json_string(value) AS CAST(to_json(value) AS VARCHAR);
  CREATE MACRO farm_fingerprint(value) AS hash(value);
  CREATE TYPE BIGNUMERIC AS HUGEINT;`;
const LOAD_TYPES: Record<string, string> = { STRING: "VARCHAR", INTEGER: "BIGINT", INT64: "BIGINT" };

export const datasetName = (table: Omit<TableReference, "tableId">) => `${table.projectId}.${table.datasetId}`;
export const quoted = (table: TableReference) => `"${datasetName(table)}"."${table.tableId}"`;

export class Tables {
  readonly datasets = new Map<string, { location: string; tables: Map<string, Table> }>();
  private nowMs = Date.now();

  private constructor(private readonly database: DuckDBInstance) {}

  static async open() {
    const offline = { autoinstall_known_extensions: "false", autoload_known_extensions: "false" };
    const tables = new Tables(await DuckDBInstance.create(":memory:", { ...offline, threads: "1" }));
    await tables.run(PRELUDE);
    return tables;
  }

  close() {
    this.database.closeSync();
  }

  async run(text: string, values?: Record<string, DuckDBValue>): Promise<Rows> {
    const connection = await this.database.connect();
    try {
      const result = await connection.runAndReadAll(text, values);
      const fields = result.columnNames().map((name, at) => fieldOf(name, result.columnType(at)));
      return { fields, rows: result.getRows().map(rowOf) };
    } finally {
      connection.closeSync();
    }
  }

  async addDataset(name: string, location: string) {
    await this.run(`CREATE SCHEMA "${name}"`);
    this.datasets.set(name, { location, tables: new Map() });
  }

  dataset(reference: Omit<TableReference, "tableId">) {
    const dataset = this.datasets.get(datasetName(reference));
    if (!dataset) throw new Refusal("notFound", `Not found: Dataset ${reference.projectId}:${reference.datasetId}`);
    return dataset;
  }

  table(reference: TableReference) {
    const { projectId, datasetId, tableId } = reference;
    const table = this.dataset(reference).tables.get(tableId);
    if (!table) throw new Refusal("notFound", `Not found: Table ${projectId}:${datasetId}.${tableId}`);
    return table;
  }

  async replace(reference: TableReference, type: Table["type"], select: string, values?: Record<string, DuckDBValue>) {
    const { tables } = this.dataset(reference);
    await this.run(`CREATE OR REPLACE ${type} ${quoted(reference)} AS ${select}`, values);
    const creationTime = tables.get(reference.tableId)?.creationTime ?? this.nowMs;
    tables.set(reference.tableId, { type, creationTime, lastModifiedTime: ++this.nowMs, buffered: 0 });
  }

  async stream(reference: TableReference, select: string) {
    const { rows } = await this.run(`INSERT INTO ${quoted(reference)} ${select}`);
    this.table(reference).buffered += Number(rows[0]?.f[0]?.v);
  }

  /** BigQuery keeps no order, so the rows are shuffled. */
  async load(reference: TableReference, fields: Field[], content: Buffer) {
    const known = new Set(fields.map(({ name }) => name));
    for (const line of content.toString().split("\n")) {
      const stray = line && Object.keys(JSON.parse(line)).find((name) => !known.has(name));
      if (stray) throw new Refusal("invalid", `Error while reading data: No such field: ${stray}`);
    }
    const folder = await mkdtemp(join(tmpdir(), "trainyard-bigquery-"));
    try {
      const file = join(folder, "rows.jsonl");
      await writeFile(file, content);
      const columns = fields.map(({ name, type }) => `"${name}": '${LOAD_TYPES[type]}'`).join(", ");
      const rows = `read_json('${file}', format = 'newline_delimited', columns = {${columns}})`;
      await this.replace(reference, "TABLE", `SELECT * FROM ${rows} AS loaded ORDER BY hash(loaded)`);
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }

  /** What tabledata.list can see. */
  async storedRows(reference: TableReference) {
    const { type, buffered } = this.table(reference);
    if (type !== "TABLE") throw new Refusal("invalid", `Cannot list a table of type ${type}.`);
    const { fields, rows } = await this.run(`FROM ${quoted(reference)}`);
    return { fields, rows: rows.slice(0, rows.length - buffered) };
  }

  async metadata(reference: TableReference) {
    const { type, creationTime, lastModifiedTime, buffered } = this.table(reference);
    const { fields } = await this.run(`FROM ${quoted(reference)} LIMIT 0`);
    return {
      tableReference: reference,
      type,
      location: this.dataset(reference).location,
      schema: { fields },
      creationTime: String(creationTime),
      lastModifiedTime: String(lastModifiedTime),
      numRows: String(type === "TABLE" ? (await this.storedRows(reference)).rows.length : 0),
      streamingBuffer: buffered > 0 ? { estimatedRows: String(buffered) } : undefined,
    };
  }
}
