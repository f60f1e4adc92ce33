import { InputError, messageOf } from "../../../shared/errors/index.js";
import type { UserTable } from "../../../shared/ports/warehouse.js";
import { someOf } from "../../../shared/text/index.js";
import { generationOf } from "../folders/conditions.js";
import { statPath } from "../folders/listing.js";
import { openSession, quoteName, quoteText, type Session } from "./session.js";

/** A table or view in the user's own DuckDB file, which is only ever opened for reading. */
export async function openUserTable(spillFolder: string, database: string, wanted?: string): Promise<UserTable> {
  const described = await attached(spillFolder, database);
  const found = await findTable(described, database, wanted).finally(() => described.close());
  const cells = found.columns.map((column) => `COALESCE(CAST(${quoteName(column)} AS VARCHAR), '')`);
  const query = `SELECT ${cells.join(", ")} FROM ${found.reference}`;
  const files = await Promise.all([database, `${database}.wal`].map(statPath));
  return {
    name: `${database} (${found.name})`,
    version: files.map((stats) => (stats ? generationOf(stats) : "")).join(),
    columns: found.columns,
    async *rows() {
      const session = await attached(spillFolder, database);
      try {
        for await (const rows of (await session.connection.stream(query)).yieldRowsJs()) {
          for (const row of rows) yield row.map(String);
        }
      } finally {
        await session.close();
      }
    },
  };
}

/** In a session that has the database attached. */
export async function findTable(
  session: Session,
  database: string,
  wanted: string | undefined,
): Promise<{ name: string; reference: string; columns: string[] }> {
  const tables = await describeTables(session);
  const names = tables.map(({ name }) => name);
  const matches = tables.filter(({ name, schema }) =>
    wanted ? [name, `${schema}.${name}`].some((one) => one.toLowerCase() === wanted.toLowerCase()) : true,
  );
  const [found] = matches;
  if (!found || matches.length > 1) {
    const problem = wanted && !found ? `has no table "${wanted}"` : `has ${matches.length} tables to choose from`;
    throw new InputError("unknown-table", `${database} ${problem}`, {
      fix: `Name one with --table${names.length > 0 ? `: ${someOf(names, 12)}` : ""}.`,
    });
  }
  return { ...found, reference: `source.${quoteName(found.schema)}.${quoteName(found.name)}` };
}

async function describeTables(session: Session): Promise<Array<{ schema: string; name: string; columns: string[] }>> {
  const result = await session.connection.runAndReadAll(
    `SELECT table_schema, table_name, list(column_name ORDER BY ordinal_position)
     FROM information_schema.columns WHERE table_catalog = 'source' GROUP BY 1, 2 ORDER BY 1, 2`,
  );
  return result.getRowsJS().map(([schema, name, columns]) => ({
    schema: String(schema),
    name: String(name),
    columns: Array.isArray(columns) ? columns.map(String) : [],
  }));
}

export async function attach({ connection }: Session, database: string): Promise<void> {
  await connection.run(`ATTACH ${quoteText(database)} AS source (READ_ONLY, TYPE DUCKDB)`);
  // Otherwise a timestamp's text would depend on the machine.
  await connection.run("SET TimeZone = 'UTC'");
}

async function attached(spillFolder: string, database: string): Promise<Session> {
  const session = await openSession(spillFolder);
  try {
    await attach(session, database);
    return session;
  } catch (cause) {
    await session.close();
    throw new InputError("unreadable-database", `${database} cannot be opened with DuckDB: ${messageOf(cause)}`, {
      fix: "Close any program that has it open for writing, or export the table as CSV or Parquet.",
      cause,
    });
  }
}
