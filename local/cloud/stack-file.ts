import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { hasCode, InputError, messageOf } from "../../shared/errors/index.js";
import { STACK_FORMAT, type StackSettings, stackSettings } from "../../shared/settings/stack.js";
import { refuseNewer } from "../../shared/stored/index.js";

/** A stack's settings fit in 32 KiB before they are indented. */
export const MAX_STACK_FILE_BYTES = 2 ** 20;

const FIX = `In the stack's Pulumi project, run "pulumi stack output settings --json > trainyard.stack.json". Name the file with --stack if it is elsewhere.`;

export async function readStack(file: string): Promise<StackSettings> {
  const bytes = await buffer(createReadStream(file, { end: MAX_STACK_FILE_BYTES })).catch((cause: unknown) => {
    const problem = hasCode(cause, "ENOENT")
      ? `There is no stack file at ${file}`
      : `${file} cannot be read: ${messageOf(cause)}`;
    throw new InputError("no-stack", problem, { fix: FIX, cause });
  });
  return parseStack(bytes, file);
}

export function parseStack(bytes: Uint8Array, file: string): StackSettings {
  const bad = (problem: string): InputError =>
    new InputError("bad-stack", `${file} does not hold a stack's settings: ${problem}`, { fix: FIX });
  if (bytes.length > MAX_STACK_FILE_BYTES) throw bad("it is over 1 MiB");
  // Windows PowerShell redirects output as UTF-16.
  const text = new TextDecoder({ 255: "utf-16le", 254: "utf-16be" }[bytes[0] ?? 0] ?? "utf-8").decode(bytes).trim();
  // The shell makes the file even if Pulumi then fails.
  if (text === "") throw bad("it is empty");
  let json: { format?: unknown } | null;
  try {
    json = JSON.parse(text);
  } catch {
    throw bad("it is not JSON");
  }
  if (Number.isSafeInteger(json?.format) && Number(json?.format) > STACK_FORMAT) {
    refuseNewer(file, "stack file", json, STACK_FORMAT);
  }
  const { data, error } = stackSettings.safeParse(json);
  if (data) return data;
  throw bad(`"${String(error.issues[0]?.path[0] ?? "project")}" is missing or wrong`);
}
