import type { DuckDBValue } from "@duckdb/node-api";
import { Refusal } from "./refusals.js";
import { quoted, type TableReference } from "./tables.js";

export interface QueryConfiguration {
  query: string;
  useLegacySql?: boolean;
  queryParameters?: Array<{ name: string; parameterType: { type: string }; parameterValue: { value: string } }>;
  destinationTable?: TableReference;
  writeDisposition?: string;
}

/** Reads PROJECT.DATASET.TABLE, or DATASET.TABLE in `project`. */
export function parseTable(name: string, project: string): TableReference {
  const parts = name.split(".");
  const [datasetId = "", tableId = ""] = parts.splice(-2);
  return { projectId: parts.join(".") || project, datasetId, tableId };
}

/** GoogleSQL as DuckDB's SQL, as far as Trainyard's queries need. That they are valid GoogleSQL is ZetaSQL's to say. */
export function translate({ query, useLegacySql, queryParameters = [] }: QueryConfiguration, project: string) {
  if (useLegacySql !== false) throw new Refusal("invalidQuery", "The query was taken for legacy SQL, the default");
  if (query.length > 1024 * 1024) throw new Refusal("invalid", "The query is too large");
  const reads: TableReference[] = [];
  const models: TableReference[] = [];
  const text = query
    .replace(/ML\.WEIGHTS\(MODEL `([^`]+)`\)/g, (_found, model) => {
      models.push(parseTable(model, project));
      return quoted(parseTable(model, project));
    })
    .replace(/(UNNEST\(\w+\)) AS (\w+)/g, "$1 AS unnested($2)")
    .replace(/\.`(\w+)`/g, '."$1"')
    .replace(/'(?:[^'\\]|\\.)*'|`([^`]+)`|@(\w+)|TO_HEX\(SHA256\(/g, (found, table, parameter) => {
      if (parameter) return `$${parameter}`;
      if (!table) return found.startsWith("'") ? found : "(sha256(";
      reads.push(parseTable(table, project));
      return quoted(parseTable(table, project));
    });
  const values: Record<string, DuckDBValue> = {};
  for (const { name, parameterType, parameterValue } of queryParameters) {
    values[name] = parameterType.type === "INT64" ? BigInt(parameterValue.value) : parameterValue.value;
  }
  return { text, values: queryParameters.length > 0 ? values : undefined, reads, models };
}
