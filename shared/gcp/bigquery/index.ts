import { z } from "zod";
import { PermanentError } from "../../errors/index.js";
import type { Objects } from "../../ports/objects.js";
import {
  type Columns,
  checkedName,
  columnList,
  type Factoriser,
  jsonLines,
  type NativeSource,
  type Row,
  type Sql,
  sql,
  type UserTable,
  type Warehouse,
  withoutNulls,
} from "../../ports/warehouse.js";
import { type Connection, projectOf } from "../connection.js";
import { Api } from "./api.js";
import { readableDataset } from "./datasets.js";
import { bigQueryMl } from "./factoriser.js";
import { JOB_TRIES, type JobPlan, newJob, REPLACE, runJob, runQuery } from "./jobs.js";
import { resultPages, type WireValue } from "./pages.js";
import { googleSql, render, type Statement, type TableReference } from "./statement.js";
import { upload } from "./upload.js";
import { copyOfColumns, openUserTable } from "./user-tables.js";

export interface BigQueryOptions {
  /** Holds the scratch tables, and its default expiry removes them. Without one, only `open` works. */
  dataset?: string;
  /** Where `dataset` is. */
  region?: string;
  /** When given, the only datasets that `open` accepts, as DATASET or PROJECT.DATASET. */
  readDatasets?: string[];
}

const TYPES = { text: "STRING", integer: "INTEGER" };
/** So many rows carry a result of numbers. A row may hold 100 MB, and a page about 10. */
const BUNDLES = 1024;

/**
 * The warehouse port on BigQuery. Each method names the `bigquery.*` permissions that it needs: `jobs.create` is held on
 * the project and the others on a dataset. BigQuery itself never touches a bucket.
 */
export class BigQueryWarehouse implements Warehouse {
  readonly dialect = googleSql;
  /** Needs jobs.create, tables.getData, models.create, models.updateData and models.getData. */
  readonly factoriser: Factoriser = bigQueryMl({
    api: () => this.apiFor(),
    plan: (action) => this.plan("model", action),
    referenceTo: (name) => this.referenceTo(name),
    query: (query, row) => this.query(query, row),
  });
  private readonly apis = new Map<string, Api>();

  constructor(
    private readonly connection: Connection,
    private readonly objects: Pick<Objects, "write">,
    private readonly options: BigQueryOptions = {},
  ) {}

  /** Needs jobs.create, tables.create, tables.update and tables.updateData. */
  async load<C extends Columns>(
    name: string,
    columns: C,
    rows: Iterable<Row<C>> | AsyncIterable<Row<C>>,
  ): Promise<void> {
    const fields = Object.entries(columns).map(([column, type]) => ({ name: checkedName(column), type: TYPES[type] }));
    const destinationTable = this.referenceTo(name);
    const load = { ...REPLACE, destinationTable, schema: { fields }, sourceFormat: "NEWLINE_DELIMITED_JSON" };
    const api = this.apiFor();
    const plan = this.plan("load", `load the table ${name}`);
    // A stream cannot be read twice. If its job fails for a passing reason, the caller's own retry reads it afresh.
    const tries = Array.isArray(rows) ? JOB_TRIES : 1;
    await runJob(api, plan, tries, () => upload(api, plan, newJob(api, plan, { load }), jsonLines(rows, withoutNulls)));
  }

  /** Only a table in the scratch dataset's own location is copied in place. Needs what `open` and `create` do. */
  async loadNatively(name: string, source: NativeSource, columns: Record<string, string>): Promise<boolean> {
    if (source.kind !== "table" || !source.name) return false;
    const dataset = readableDataset(source.database, this.connection.project, this.options.readDatasets);
    const api = this.apiFor();
    const copy = await copyOfColumns(api, { ...dataset, tableId: source.name }, columns, this.options.region);
    if (copy) await runQuery(api, this.plan("create", `create the table ${name}`), copy, this.referenceTo(name));
    return copy !== undefined;
  }

  /** Needs jobs.create, tables.getData, tables.create and tables.updateData. */
  async create(name: string, query: Sql): Promise<void> {
    const destination = this.referenceTo(name);
    await runQuery(this.apiFor(), this.plan("create", `create the table ${name}`), this.render(query), destination);
  }

  /** Needs jobs.create and tables.getData. */
  async *query<T>(query: Sql, row: z.ZodType<T>): AsyncGenerator<T> {
    for await (const record of this.records(query)) yield row.parse(record);
  }

  /** Needs what `query` does. The API spends some forty bytes on a cell, so rows travel bundled into long texts. */
  async *numbers(query: Sql, columns: readonly string[]): AsyncGenerator<Float64Array[]> {
    const line = columnList(columns, (name) => `CAST(${name} AS STRING)`, ", ',', ");
    const bundles = sql`
      SELECT STRING_AGG(line, ',') AS bundle FROM (SELECT CONCAT(${line}) AS line FROM (${query}))
      GROUP BY MOD(FARM_FINGERPRINT(line), ${BUNDLES / 2})`;
    for await (const { bundle } of this.query(bundles, z.object({ bundle: z.string() }))) {
      const cells = bundle.split(",");
      const length = cells.length / columns.length;
      yield columns.map((_name, at) =>
        Float64Array.from({ length }, (_, row) => Number(cells[row * columns.length + at])),
      );
    }
  }

  /** Needs what `query` does. EXPORT DATA would write shards, so the rows come through here. */
  export(query: Sql, uri: string): Promise<void> {
    return this.objects.write(uri, jsonLines(this.records(query)));
  }

  /**
   * Needs tables.get and tables.getData, tables.list when there is no `name`, and jobs.create for a view, an external
   * table or a table with rows in its streaming buffer.
   */
  async open(database: string, name?: string): Promise<UserTable> {
    const { project } = this.connection;
    const dataset = readableDataset(database, project, this.options.readDatasets);
    return openUserTable(this.apiFor(project ?? dataset.projectId), dataset, name);
  }

  private async *records(query: Sql): AsyncGenerator<Record<string, unknown>> {
    const statement = this.render(query);
    const api = this.apiFor();
    const plan = this.plan("query", "run a query");
    for await (const { fields, rows } of resultPages(api, plan.action, await runQuery(api, plan, statement))) {
      for (const { f: cells } of rows) {
        yield Object.fromEntries(fields.map(({ name, type }, at) => [name, plainValue(cells[at]?.v ?? null, type)]));
      }
    }
  }

  private render(query: Sql): Statement {
    return render(query, (name) => this.referenceTo(name));
  }

  private plan(purpose: JobPlan["purpose"], action: string): JobPlan {
    return { purpose, action, location: this.options.region };
  }

  private referenceTo(name: string): TableReference {
    const { dataset } = this.options;
    if (dataset) return { projectId: this.apiFor().project, datasetId: dataset, tableId: checkedName(name) };
    throw new PermanentError("no-dataset", `There is no BigQuery dataset to hold the table ${name}`, {
      fix: "Run this on a deployed stack, which has a dataset for scratch tables.",
    });
  }

  private apiFor(project = projectOf(this.connection)): Api {
    const api = this.apis.get(project) ?? new Api(this.connection, project);
    this.apis.set(project, api);
    return api;
  }
}

function plainValue(value: WireValue, type: string): unknown {
  if (typeof value !== "string") return value;
  if (/^(INTEGER|INT64|FLOAT|FLOAT64)$/.test(type)) return Number(value);
  return /^BOOL(EAN)?$/.test(type) ? value === "true" : value;
}
