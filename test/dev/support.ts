import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect } from "vitest";
import { writeFiles } from "../support/folders.js";
import { type Server, startServer } from "./server.js";

/** One server for all of a file's tests, in a folder that starts with `files`. */
export function sharedServer(files: Record<string, string> = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "trainyard-test-")));
  const server = { folder } as Server & { folder: string };
  beforeAll(async () => {
    writeFiles(folder, files);
    Object.assign(server, await startServer(folder));
  });
  afterAll(async () => {
    const { stderr } = await server.stop();
    rmSync(folder, { recursive: true, force: true });
    expect(stderr).not.toContain("bug in Trainyard");
  });
  return server;
}

/** A catalog of two classes, with `each` files in a folder for each. */
export function catalog(each: number, labels = ["fox", "deer"]) {
  const rows = labels.flatMap((label, at) => Array.from({ length: each }, (_, n) => `${at}/${n}.jpg,"${label}"`));
  return ["file,label", ...rows].join("\n");
}
