/** The contract between the pipeline and whatever turns a row into a record. */
import type { ObjectReader } from "../../../shared/ports/objects.js";
import type { Section } from "../../../shared/report/index.js";

export const SPLITS = ["train", "validation", "test"] as const;
export type Split = (typeof SPLITS)[number];

/** The columns that name files. */
export const FILE_COLUMNS = ["path", "notes", "contours"] as const;
export type FileColumn = (typeof FILE_COLUMNS)[number];

/** A row as a manifest or a dataset's layout gives it. What it lacks is an empty string. */
export interface SourceRow {
  id: string;
  /** Files, as absolute paths or URIs. */
  path: string;
  notes: string;
  contours: string;
  label: string;
  group: string;
  /** In any of the usual spellings. When it is empty, a hash of the group or the id chooses. */
  split: string;
  /** The manifest's columns by name, apart from the id and the split. */
  columns: Record<string, string>;
}

export interface Row extends SourceRow {
  split: Split;
}

/** Thrown to leave a row out. The reason is in kebab case, as dropped.csv and the counts give it. */
export class Dropped extends Error {
  constructor(
    readonly reason: string,
    detail = "",
    /** Set when a rule leaves the row out on purpose, so that it does not count against --max-loss. */
    readonly intended = false,
  ) {
    super(detail);
  }
}

/** Text and bytes become a bytes list, a Float32Array a float list, and a BigInt64Array an int64 list. */
export type FeatureValue = string | Uint8Array | ReadonlyArray<string | Uint8Array> | Float32Array | BigInt64Array;
export type Features = Record<string, FeatureValue>;

export interface FeatureNote {
  description?: string;
  /** How to read a bytes feature further, as in `tf.io.parse_tensor(value, tf.int64)`. */
  decode?: string;
}

export interface RowContext {
  /** The whole of one of the row's files. Read each once. Throws Dropped if it is missing or the column is empty. */
  read(column: FileColumn): Promise<Buffer>;
  /**
   * As `read`, in pieces, for a file that should not be held whole. Read it to its end. Given `room`, each piece may be
   * put there, over the last.
   */
  stream(column: FileColumn, room?: Buffer): AsyncIterable<Buffer>;
  /** The file's size in bytes. */
  size(column: FileColumn): number;
  /** For anything else, such as the table reader. An InputError from it leaves the row out as `undecodable`. */
  objects: ObjectReader;
  /** Counts something that the user should hear of. Counts of one kind are added up over the written rows. */
  count(kind: string, amount?: number): void;
}

/** What has been counted under one kind. */
export interface Tally {
  amount: number;
  rows: number;
  /** The first few of those rows' ids. */
  examples: string[];
}

/** A written record, as the report's section gets it. */
export interface Written {
  id: string;
  split: Split;
  /** Reads it back: a serialised Example. */
  read(): Promise<Buffer>;
}

export interface Encoder {
  /**
   * A row is left out as `missing`, before it reaches `encode`, if it names no required file, or names a required or
   * optional one that is not there. An `if-read` file is missed only when it is read.
   */
  files: Partial<Record<FileColumn, "required" | "optional" | "if-read">>;
  /** Leaves each row's `columns` empty, which spares reading them. */
  ignoresColumns?: boolean;
  /** The default of --batch-size. Without one, a file holds about 100 MB. */
  batchSize?: number;
  /** A task ends at this many rows, or once its rows' files come to this many bytes. */
  task: { rows: number; bytes: number };
  /** How many rows a task may have under way at once, if they are small. Unless given, one. */
  concurrency?: number;
  /** The feature spec's types and lengths are taken from the records. This adds what they cannot show. */
  features?: Record<string, FeatureNote>;
  /**
   * Throws Dropped for a row that is invalid. The values are written as they are, with no copy. Without `concurrency`,
   * that is done before the next row is encoded, so their bytes may then be used again.
   */
  encode(row: Row, context: RowContext): Promise<Features>;
  /** Words a kind that `count` was given. */
  warning?(kind: string, tally: Tally): string;
  /** A part of the report, drawn from up to two records of each split. */
  section?(records: readonly Written[]): Promise<Section | undefined>;
}

/** A row that a layout's own rules leave out. It does not count against --max-loss. */
export interface Excluded {
  id: string;
  reason: string;
  detail: string;
}

/** A published dataset's folder, read in place of a manifest. */
export interface DatasetLayout {
  /** From --destination to the folder that holds train/, validation/ and test/. --timestamped replaces it. */
  splitsFolder: string;
  /** In any order. It is called more than once in a run, and throws an InputError if `folder` is not this dataset. */
  rows(
    folder: string,
    objects: ObjectReader,
    options?: { maxDuration?: number | undefined },
  ): AsyncIterable<SourceRow | Excluded>;
}
