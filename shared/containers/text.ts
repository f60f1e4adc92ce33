import { createReadStream } from "node:fs";
import { text } from "node:stream/consumers";
import { InputError } from "../errors/index.js";
import { MAX_TEXT_BYTES } from "./limits.js";

/** One of Docker's small files, without a byte order mark. Docker reads only UTF-8, and PowerShell's `>` writes UTF-16. */
export async function readSmallText(path: string, name: string, code: string): Promise<string> {
  const stream = createReadStream(path, { end: MAX_TEXT_BYTES });
  const found = await text(stream);
  if (stream.bytesRead > MAX_TEXT_BYTES) {
    throw new InputError(code, `${name} is over ${MAX_TEXT_BYTES / 2 ** 20} MiB`, {
      fix: "Check that it is the right file, and make it shorter.",
    });
  }
  if (found.includes("\0")) throw new InputError(code, `${name} is not UTF-8 text`, { fix: "Save it as UTF-8." });
  return found;
}
