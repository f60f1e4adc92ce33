import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { referenceFiles } from "../../build/reference.js";

const root = join(import.meta.dirname, "../..");
const read = (path: string) => readFileSync(join(root, path), "utf8");
const pages = readdirSync(join(root, "docs")).flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : []));

test.each([...referenceFiles()])("%s is what `npm run reference` writes", (path, text) => {
  expect(read(path)).toBe(text);
});

test("the README lists every page", () => {
  expect(pages.filter((page) => !read("README.md").includes(`(${page})`))).toEqual([]);
});

test.each(["README.md", ...pages])("the links in %s lead to files", (page) => {
  const targets = [...read(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, target = ""]) => target);

  expect(targets.filter((target) => !existsSync(join(root, dirname(page), target)))).toEqual([]);
});

test.each(["README.md", ...pages])("the links in %s lead to headings", (page) => {
  const anchorsIn = (file: string) =>
    [...read(file).matchAll(/^#+ (.+)$/gm)].map(([, title = ""]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const links = [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#([^)]+)/g)];
  const broken = links.filter(
    ([, file, anchor = ""]) => !anchorsIn(file ? join(dirname(page), file) : page).includes(anchor),
  );

  expect(broken.map(([link]) => link)).toEqual([]);
});
