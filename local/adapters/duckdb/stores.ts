/** Where tables rest: in files, which any process can read, or in the memory of one session. */
import { mkdir, rename } from "node:fs/promises";
import { join } from "node:path";
import { notFound } from "../../../shared/ports/objects.js";
import { checkedName } from "../../../shared/ports/warehouse.js";
import { statPath } from "../folders/listing.js";
import { quoteName, quotePath, quoteText, type Session } from "./session.js";

export interface Statement {
  text: string;
  values: Array<string | bigint>;
}

/** Is shown the new rows, as a table in SQL, and throws to keep the old ones. */
export type Check = (draft: string) => Promise<void>;

export interface TableStore {
  /** Set if only this session can see the tables. */
  readonly session?: Session;
  /** The table, as SQL. */
  find(name: string): Promise<string>;
  keep(session: Session, name: string, statement: Statement, check?: Check): Promise<void>;
}

const PARQUET = "FORMAT parquet, ROW_GROUP_SIZE 32768";

/** In brackets, since two bare ones in a join would both be named read_parquet. */
const reading = (file: string): string => `(FROM read_parquet(${quotePath(file)}, hive_partitioning = false))`;

export class ParquetTables implements TableStore {
  constructor(private readonly folder: string) {}

  async find(name: string): Promise<string> {
    const file = this.fileOf(name);
    if (!(await statPath(file))) throw notFound(file);
    return reading(file);
  }

  async keep({ connection, folder }: Session, name: string, { text, values }: Statement, check?: Check): Promise<void> {
    const draft = join(folder, "table.parquet");
    await connection.run("SET preserve_insertion_order = false");
    await connection.run(`COPY (${text}) TO ${quoteText(draft)} (${PARQUET})`, values);
    await check?.(reading(draft));
    await mkdir(this.folder, { recursive: true });
    await rename(draft, this.fileOf(name));
  }

  private fileOf(name: string): string {
    return join(this.folder, `${checkedName(name)}.parquet`);
  }
}

export class MemoryTables implements TableStore {
  readonly session: Session;
  private readonly names = new Set<string>();

  constructor(
    lent: Session,
    private readonly others: TableStore,
  ) {
    this.session = { ...lent, close: async () => {} };
  }

  async find(name: string): Promise<string> {
    return this.names.has(name) ? `memory.${quoteName(name)}` : this.others.find(name);
  }

  async keep({ connection }: Session, name: string, { text, values }: Statement, check?: Check): Promise<void> {
    const table = quoteName(checkedName(name));
    await connection.run("SET preserve_insertion_order = false");
    // No table's name starts with an underscore.
    await connection.run(`CREATE OR REPLACE TABLE _draft AS ${text}`, values);
    await check?.("_draft");
    await connection.run(`DROP TABLE IF EXISTS memory.${table}; ALTER TABLE _draft RENAME TO ${table}`);
    this.names.add(name);
  }
}
