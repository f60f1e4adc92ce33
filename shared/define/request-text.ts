/** A request's text, by whichever road it comes: a file, a message, or the dev server's editor. */
import { Readable } from "node:stream";
import { type ByteSource, objectSource } from "../archives/index.js";
import { hasCode, InputError } from "../errors/index.js";
import type { ObjectReader } from "../ports/objects.js";
import { inspectText } from "../tables/index.js";

export const MAX_REQUEST_CHARS = 256 * 1024;

const EXAMPLE = 'A request is a few lines such as "pipeline: images", "source: photos" and "out: results".';

/** Reads a request file, in YAML or JSON and in any of the usual encodings. It does not check the options. */
export async function parseRequestText(objects: ObjectReader, uri: string): Promise<Record<string, unknown>> {
  return parseRequestYaml(await decoded(objectSource(objects, uri)), uri);
}

/** The text of a message or a call. `name` says, for errors, where it is from. */
export function decodeRequest(content: string | Buffer, name: string): Promise<string> {
  return decoded({ name, bytes: () => Readable.from([Buffer.from(content)]) });
}

async function decoded(source: ByteSource): Promise<string> {
  const { text } = await inspectText(source).catch((error: unknown) => {
    throw hasCode(error, "empty-file") ? unreadable(source.name, "is empty") : error;
  });
  let whole = "";
  for await (const chunk of text.chunks(() => {})) {
    whole += chunk;
    if (whole.length <= MAX_REQUEST_CHARS) continue;
    const problem = `is too long to be a request: it has over ${MAX_REQUEST_CHARS} characters`;
    throw unreadable(source.name, problem, "A request names its data, and does not hold it. Give the right file.");
  }
  return whole;
}

/** For text that has been decoded. */
export async function parseRequestYaml(text: string, name: string): Promise<Record<string, unknown>> {
  const { readOptions } = await import("./request-yaml.js");
  return readOptions(unpasted(text), (problem, fix) => unreadable(name, problem, fix));
}

/** Takes off what copying from a web page adds: a code fence, and no-break spaces where YAML needs plain ones. */
function unpasted(text: string): string {
  return text
    .replace(/\r\n?/g, "\n")
    .replace(/^```\w*[ \t]*$/gm, "")
    .replace(/^[ \u00a0]*(?:-[ \u00a0]+|[\w-]+:[ \u00a0]+)?/gm, (start) => start.replaceAll("\u00a0", " "))
    .replace(/(?<![ \u00a0])[ \u00a0]+$/gm, (end) => end.replaceAll("\u00a0", " "));
}

function unreadable(name: string, problem: string, fix = EXAMPLE): InputError {
  return new InputError("bad-request-file", `${name} ${problem}`, { fix });
}
