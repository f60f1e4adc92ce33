import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, it } from "vitest";
import type { StoredFormat } from "../../shared/stored/index.js";
import { MemoryObjects } from "../simulation/memory-objects.js";
import { EXAMPLES } from "./examples.js";
import { documentName } from "./history.js";

/** Loads every module that declares a format, and gives the name in each declaration. */
async function loadDeclarations(): Promise<string[]> {
  const files = ["shared", "functions", "local", "cli", "infra"].flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => resolve(folder, name)),
  );
  const names: string[] = [];
  for (const file of files.filter((name) => name.endsWith(".ts"))) {
    const found = [...readFileSync(file, "utf8").matchAll(/new StoredFormat\b[^(]*\(\s*"?([^",]+)/g)];
    if (found.length > 0) await import(file);
    names.push(...found.map(([, name = ""]) => name));
  }
  return names;
}

async function holding(text: string) {
  const objects = new MemoryObjects();
  await objects.write("/file", text);
  return objects;
}

export async function describeDocuments(declared: ReadonlyArray<StoredFormat<object>>) {
  const names = await loadDeclarations();

  it("gives each stored format a name of its own, which the docs list", () => {
    expect(names.toSorted()).toEqual([...new Set(declared.map(({ name }) => name))].sort());
    const page = readFileSync("docs/stored-formats.md", "utf8").replace(/\s+/g, " ");
    expect(names.filter((name) => !page.includes(name))).toEqual([]);
  });

  describe.for(names)("the stored format %j", (name) => {
    // Each step and task has its own schema under one name. The stored runs try them all.
    const formats = declared.filter((one) => one.name === name);
    const newest = Math.max(...formats.map(({ format }) => format));

    it("has an example of each of its versions, which opens whole", async () => {
      for (let version = 1; version <= newest; version++) {
        const file = join(EXAMPLES, "documents", documentName(name, version));
        expect(existsSync(file), `${file} is missing. Run: test/stored/add . A_TEST_THAT_WRITES_ONE`).toBe(true);
        const text = readFileSync(file, "utf8");
        const { format, ...fields } = JSON.parse(text);
        expect(format).toBe(version);
        const objects = await holding(text);
        const values = await Promise.all(formats.map((one) => one.read(objects, "/file").catch(String)));
        const opened = values.filter((value) => typeof value === "object");
        expect(opened.length, values.join()).toBeGreaterThan(0);
        if (version < newest) continue;
        // This one is written with more of each file than is ever read.
        if (name === "list of hung files") expect(fields).toMatchObject(opened[0] ?? []);
        else expect(opened).toContainEqual(expect.objectContaining(fields));
      }
    });

    it("is refused by name in a newer version, whatever that holds", async () => {
      await expect(formats[0]?.find(await holding(`{"format":${newest + 1}}`), "/file")).rejects.toMatchObject({
        code: "newer-format",
        message: `/file is from a newer Trainyard: its ${name} format is ${newest + 1}, and this one reads up to ${newest}`,
        fix: expect.stringContaining("Upgrade Trainyard"),
      });
    });
  });
}
