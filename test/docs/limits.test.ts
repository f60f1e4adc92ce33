import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";

const root = join(import.meta.dirname, "../..");
const UNITS = { KB: 2 ** 10, KiB: 2 ** 10, MiB: 2 ** 20, GiB: 2 ** 30, MB: 1e6, GB: 1e9, million: 1e6, days: 864e5 };

/** A row names its constant in a comment. */
const ROW = /^\|[^|]*\| ([^|]+) \| ([\d,]+) ?(\w*)[^|]*\|.*<!-- (\S+) (\S+) -->/gm;
const page = readFileSync(join(root, "docs/limits.md"), "utf8");
const rows = [...page.matchAll(ROW)].map(([, what, figure = "", unit = "", file = "", name = ""]) => {
  const stated = Number(figure.replaceAll(",", "")) * (UNITS[unit as keyof typeof UNITS] ?? 1);
  return { what, stated, file, name };
});

test("every comment in the table of limits is read", () => {
  expect(rows).toHaveLength(page.split("<!--").length - 1);
});

test.for(rows)("the table gives $name for $what", async ({ stated, file, name }) => {
  const exported = await import(join(root, file));
  expect(name.split(".").reduce((value, key) => value[key], exported)).toBe(stated);
});
