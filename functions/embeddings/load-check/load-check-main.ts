/** The load check's own process. It has only the files of one folder, and answers one message. */
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import type { ObjectReader } from "../../../shared/ports/objects.js";
import { examine } from "./examine.js";
import type { Examination } from "./protocol.js";

const disk: ObjectReader = {
  async stat(uri) {
    const found = await stat(uri).catch(() => undefined);
    return found && { uri, size: found.size, generation: String(found.mtimeMs), updatedMs: found.mtimeMs };
  },
  stream: (uri, range) =>
    createReadStream(uri, { highWaterMark: 1 << 20, ...(range && { ...range, end: range.end - 1 }) }),
  read: (uri, range) => buffer(disk.stream(uri, range)),
  list() {
    throw new Error("Opening an index lists no folder");
  },
};

process.once("message", async (examination: Examination) => {
  process.send?.(await examine(disk, examination), () => process.exit());
});
