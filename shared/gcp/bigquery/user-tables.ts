import { z } from "zod";
import { collect } from "../../collections/index.js";
import { digest } from "../../digest/index.js";
import { hasCode, InputError, messageOf } from "../../errors/index.js";
import { checkedName, type UserTable } from "../../ports/warehouse.js";
import { someOf } from "../../text/index.js";
import { type Api, pathOf } from "./api.js";
import { cellText } from "./cell-text.js";
import type { DatasetReference } from "./datasets.js";
import { runQuery } from "./jobs.js";
import { type Page, resultPages, schema, tablePages, tablePath } from "./pages.js";
import { checksum, fullName, quoteTable, type Statement, type TableReference, wholeTable } from "./statement.js";

const tableMetadata = z.object({
  type: z.string(),
  location: z.string().optional(),
  schema: schema.default({ fields: [] }),
  creationTime: z.string().optional(),
  lastModifiedTime: z.string().optional(),
  numRows: z.string().optional(),
  /** Rows that were streamed in lately. They move neither `numRows` nor, for some minutes, `lastModifiedTime`. */
  streamingBuffer: z.record(z.string(), z.unknown()).optional(),
});

const tableList = z.object({
  tables: z.array(z.object({ tableReference: z.object({ tableId: z.string() }) })).default([]),
  nextPageToken: z.string().optional(),
});

/** Letters, marks, digits, connectors, dashes and spaces, as BigQuery allows. */
const TABLE_NAME = /^[\p{L}\p{M}\p{N}\p{Pc}\p{Pd}\p{Zs}]+$/u;
/** The kinds that hold their own rows. The metadata of a view or an external table stays the same when its rows change. */
const STORED = new Set(["TABLE", "SNAPSHOT"]);

export async function openUserTable(api: Api, dataset: DatasetReference, wanted?: string): Promise<UserTable> {
  const table = { ...dataset, tableId: wanted ?? (await onlyTable(api, dataset)) };
  const name = `bq://${fullName(table)}`;
  const action = `read ${name}`;
  if (!TABLE_NAME.test(table.tableId)) throw unknownTable(`"${table.tableId}" cannot name a BigQuery table`);
  const metadata = await api.json({ action, path: tablePath(table) }, tableMetadata).catch(blameSource);

  async function* queried(statementFor: (table: TableReference) => Statement): AsyncGenerator<Page> {
    const plan = { action, location: metadata.location, purpose: "source" } as const;
    yield* resultPages(api, action, await runQuery(api, plan, statementFor(table)).catch(blameSource));
  }
  const isStored = STORED.has(metadata.type);
  const { fields } = metadata.schema;
  return {
    name,
    version: digest(isStored ? metadata : [fields, (await collect(queried(checksum))).flatMap(({ rows }) => rows)]),
    columns: fields.map((one) => one.name),
    async *rows() {
      // Only a query is sure to see the streaming buffer.
      const pages = isStored && !metadata.streamingBuffer ? tablePages(api, action, table) : queried(wholeTable);
      for await (const page of pages) {
        // A view's recorded columns can lag behind its query, so cells are found by name.
        const actual = page.fields.length > 0 ? page.fields : fields;
        const places = fields.map((one) => actual.findIndex((other) => other.name === one.name));
        for (const { f: cells } of page.rows) yield places.map((at) => cellText(cells[at]?.v, actual[at]));
      }
    },
  };
}

/** Undefined when a query cannot do it: across locations, or for a type whose text would differ from `cellText`. */
export async function copyOfColumns(
  api: Api,
  table: TableReference,
  columns: Record<string, string>,
  location: string | undefined,
): Promise<Statement | undefined> {
  const action = `read bq://${fullName(table)}`;
  const metadata = await api.json({ action, path: tablePath(table) }, tableMetadata).catch(blameSource);
  const isPlain = (column: string): boolean =>
    /^\w+$/.test(column) &&
    metadata.schema.fields.some(
      ({ name, type, mode }) => name === column && /^(STRING|INTEGER|INT64)$/.test(type) && mode !== "REPEATED",
    );
  if (metadata.location?.toLowerCase() !== location?.toLowerCase() || !Object.values(columns).every(isPlain)) {
    return undefined;
  }
  const cells = Object.entries(columns).map(
    ([ours, theirs]) => `NULLIF(CAST(trainyard_row.\`${theirs}\` AS STRING), '') AS ${checkedName(ours)}`,
  );
  return { query: `SELECT ${cells.join(", ")} FROM ${quoteTable(table)} AS trainyard_row`, useLegacySql: false };
}

async function onlyTable(api: Api, { projectId, datasetId }: DatasetReference): Promise<string> {
  const name = `bq://${projectId}.${datasetId}`;
  const path = pathOf(projectId, "datasets", datasetId, "tables");
  const names: string[] = [];
  let query = {};
  for (;;) {
    const page = await api.json({ action: `list ${name}`, path, query }, tableList).catch(blameSource);
    names.push(...page.tables.map(({ tableReference }) => tableReference.tableId));
    if (!page.nextPageToken || names.length > 1) break;
    query = { pageToken: page.nextPageToken };
  }
  const [only] = names;
  if (only && names.length === 1) return only;
  throw unknownTable(`${name} has ${only ? `several tables to choose from: ${someOf(names, 12)}` : "no tables"}`);
}

function blameSource(error: unknown): never {
  if (hasCode(error, "not-found")) throw unknownTable(messageOf(error), error);
  if (!hasCode(error, "call-refused")) throw error;
  throw new InputError("unreadable-database", messageOf(error), {
    fix: "Make SELECT * work on it, or copy its rows into an ordinary table.",
    cause: error,
  });
}

function unknownTable(message: string, cause?: unknown): InputError {
  const fix = "Name an existing table as bq://PROJECT.DATASET.TABLE. Capitals matter.";
  return new InputError("unknown-table", message, { fix, cause });
}
