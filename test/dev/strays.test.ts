import { expect, test } from "vitest";
import { Strays } from "../../local/dev/inbox/strays.js";

test("of many files rejected in one way five are told, as is a retry of those, another fault or a later drop", () => {
  const problems = new Set<string>();
  const strays = new Strays(({ code }) => problems.add(code));
  const drop = () => Array.from({ length: 400 }, (_, at) => strays.isWorthTelling(`${at}.jpg`, "Move it.", at));
  expect([drop().lastIndexOf(true), [...problems]]).toEqual([4, ["more-rejected"]]);
  expect(strays.isWorthTelling("2.jpg", "Move it.", 500)).toBe(true);
  expect(strays.isWorthTelling("9.jpg", "Move it.", 60_000)).toBe(true);
  drop();
  expect(strays.isWorthTelling("a.csv", "Rename it.", 500)).toBe(true);
});
