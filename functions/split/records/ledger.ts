/** A task's account of its rows: one for each record in the order written, and one for each row left out. */
import { z } from "zod";
import { StoredFormat } from "../../../shared/stored/index.js";

const text = z.string();

const ledger = z.object({
  written: z.array(
    z.tuple([text.describe("id"), text.describe("label"), text.describe("group"), text.describe("content")]),
  ),
  /** As `dropLine` gives them. */
  dropped: z.array(text),
});
export type Ledger = z.infer<typeof ledger>;

export const ledgers = new StoredFormat("task ledger", 1, ledger);
