import type { Context } from "hono";
import { z } from "zod";
import { InputError, messageOf } from "../../../shared/errors/index.js";

/** What a Cloud Run function accepts. */
export const MOST_MIB = 32;

export async function bodyOf(c: Context): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  // The rest of a large body is read and dropped, since a browser hears no answer until it has sent it all.
  for await (const chunk of c.req.raw.body ?? []) {
    size += chunk.length;
    if (size <= MOST_MIB * 2 ** 20) chunks.push(chunk);
  }
  if (size <= MOST_MIB * 2 ** 20) return Buffer.concat(chunks);
  throw new InputError("too-large", `The call is larger than ${MOST_MIB} MiB`, { fix: "Send less at a time." });
}

/** Whatever its Content-Type says, since curl's default is not JSON. Undefined when there is no body. */
export async function jsonBody(c: Context): Promise<unknown> {
  const text = new TextDecoder().decode(await bodyOf(c));
  try {
    return text.trim() === "" ? undefined : JSON.parse(text);
  } catch (cause) {
    throw new InputError("bad-request", `The body is not JSON: ${messageOf(cause)}`, { fix: "Send JSON.", cause });
  }
}

export function checked<T>(schema: z.ZodType<T>, value: unknown): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  throw new InputError("bad-request", z.prettifyError(parsed.error), {
    fix: "Trainyard's docs/dev.md lists the calls.",
  });
}
