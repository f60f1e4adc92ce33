import { expect, it } from "vitest";
import { isNote } from "../../shared/define/notes.js";

it("tells notes for people from data whose name only starts like one", () => {
  const notes = ["README", "readme.txt", "LICENCE.pdf", "about.md"];
  const data = ["license-plates.zip", "license-plates.txt", "readme_survey.csv", "copying.csv"];
  expect([...notes, ...data].filter((path) => isNote(path, { takesText: true }))).toEqual(notes);
  expect(isNote("field notes.txt")).toBe(true);
});
