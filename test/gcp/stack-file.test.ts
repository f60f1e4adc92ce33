import { join } from "node:path";
import { expect, test } from "vitest";
import { MAX_STACK_FILE_BYTES, parseStack, readStack } from "../../local/cloud/stack-file.js";
import { tempFolder } from "../support/folders.js";
import { itSurvivesFuzzing } from "../support/fuzz.js";

const STACK = {
  project: "test-project",
  region: "us-central1",
  pipelines: ["images"],
  buckets: { inbox: "inbox", state: "state", scratch: "scratch", output: "output" },
  dataset: "scratch",
  presets: { images: { größe: { seed: 1 } } },
};
const TEXT = JSON.stringify(STACK, null, 2);
const WINDOWS = `\ufeff${TEXT.replaceAll("\n", "\r\n")}\r\n`;

const read = (content: string | Uint8Array) => readStack(join(tempFolder({ "stack.json": content }), "stack.json"));

test.each([
  ["UTF-8", TEXT],
  ["UTF-8 with a mark", WINDOWS],
  ["UTF-16, as PowerShell saves it", Buffer.from(WINDOWS, "utf16le")],
  ["big-endian UTF-16", Buffer.from(WINDOWS, "utf16le").swap16()],
])("a stack file in %s is read", async (_, content) => {
  expect(await read(content)).toMatchObject(STACK);
});

test.each([
  ["it is empty", ""],
  ["it is not JSON", "error: no stack selected"],
  ['"buckets" is missing or wrong', JSON.stringify({ ...STACK, buckets: undefined })],
  ["it is over 1 MiB", TEXT.padEnd(MAX_STACK_FILE_BYTES + 1)],
  ["is from a newer Trainyard", '{ "format": 99 }'],
])("a stack file is refused with: %s", async (cause, content) => {
  await expect(read(content)).rejects.toThrow(cause);
});

itSurvivesFuzzing("stack files", {
  samples: () => [TEXT, Buffer.from(WINDOWS, "utf16le")],
  tokens: ['"format": 2,', '"format": -1,', "null"],
  parse: (bytes) => parseStack(bytes, "stack.json"),
});
