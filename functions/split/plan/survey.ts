/** What an encoder must know of all the rows before it can encode one. */
import { z } from "zod";
import { join } from "../../../shared/locations/index.js";
import type { Run } from "../../../shared/runs/run.js";
import { StoredFormat } from "../../../shared/stored/index.js";
import type { Note } from "../../../shared/tables/index.js";
import type { Row } from "../encoders/encoder.js";

const typedColumn = z.object({
  name: z.string(),
  type: z.enum(["int64", "float", "text"]),
  /** Its cells are JSON lists. */
  list: z.boolean(),
  mark: z.enum([".", ","]),
});
export type TypedColumn = z.infer<typeof typedColumn>;

const survey = z.object({
  /** The image encoder's labels, in the order of their numbers. */
  classes: z.array(z.string()).optional(),
  /** The table encoder's columns. */
  columns: z.array(typedColumn).optional(),
  /** The columns by which two rows without files are the same. */
  content: z.array(z.string()).optional(),
  /** The digest of the user's module. */
  module: z.string().optional(),
});
export type Survey = z.infer<typeof survey>;

export interface Surveyor {
  see(row: Row): void;
  finish(note: Note): Survey;
}

export const surveys = new StoredFormat("survey of rows", 1, survey);

export function surveyLocation(run: Run): string {
  return join(run.scratch, "survey.json");
}
