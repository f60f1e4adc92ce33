import { type Dialect, type Sql, sql } from "../../ports/warehouse.js";

export interface TableReference {
  projectId: string;
  datasetId: string;
  tableId: string;
}

/** The part of a query job's configuration that says what to run. */
export interface Statement {
  query: string;
  useLegacySql: false;
  parameterMode?: "NAMED";
  queryParameters?: Array<{
    name: string;
    parameterType: { type: "STRING" | "INT64" };
    parameterValue: { value: string };
  }>;
}

export const googleSql: Dialect = { sha256Hex: (text) => sql`TO_HEX(SHA256(${text}))` };

export function render({ pieces }: Sql, referenceTo: (table: string) => TableReference): Statement {
  const queryParameters: Statement["queryParameters"] = [];
  const texts = pieces.map((piece) => {
    if (typeof piece === "string") return piece;
    if ("table" in piece) return quoteTable(referenceTo(piece.table));
    const name = `p${queryParameters.length + 1}`;
    const type = typeof piece.value === "number" ? "INT64" : "STRING";
    queryParameters.push({ name, parameterType: { type }, parameterValue: { value: String(piece.value) } });
    return `@${name}`;
  });
  const statement = { query: texts.join(""), useLegacySql: false } as const;
  return queryParameters.length > 0 ? { ...statement, parameterMode: "NAMED", queryParameters } : statement;
}

export function fullName({ projectId, datasetId, tableId }: TableReference): string {
  return `${projectId}.${datasetId}.${tableId}`;
}

export function quoteTable(table: TableReference): string {
  return `\`${fullName(table).replace(/[\\`]/g, "\\$&")}\``;
}

export function wholeTable(table: TableReference): Statement {
  return { query: `SELECT * FROM ${quoteTable(table)}`, useLegacySql: false };
}

/** One row that depends on every row of the table and not on their order. A sum, since XOR would lose pairs. */
export function checksum(table: TableReference): Statement {
  const total = "SUM(CAST(FARM_FINGERPRINT(TO_JSON_STRING(trainyard_row)) AS BIGNUMERIC))";
  return { query: `SELECT ${total} AS total FROM ${quoteTable(table)} AS trainyard_row`, useLegacySql: false };
}
