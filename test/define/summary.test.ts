import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, it } from "vitest";
import { leftOutLines, shellWord, verdictLines } from "../../shared/summary/index.js";

it("lists the reasons that left something out, aligned and in words", () => {
  expect(leftOutLines({ rare: 1200, none: 0, empty: 3 }, (reason) => `it is ${reason}`)).toEqual([
    "  1,200 left out: it is rare",
    "      3 left out: it is empty",
  ]);
});

it("marks the gate that refused a version", () => {
  const gates = [true, false].map((passed, at) => ({ name: "gate", passed, detail: `Gate ${at}.` }));
  expect(verdictLines("Model v2", gates.slice(0, 1))).toEqual(["Model v2 became current.", "  Gate 0."]);
  expect(verdictLines("Model v2", gates)).toEqual([
    expect.stringContaining("Model v2 was refused"),
    "  Gate 0.",
    "  Failed: Gate 1.",
  ]);
});

it("quotes any text so that a shell reads it as that one word", () => {
  const texts = ["", "$(echo no)", "a'b", "~", "*", "é\n😀", ...fc.sample(fc.string(), { seed: 1, numRuns: 300 })];
  const printed = execFileSync("sh", ["-c", `printf '%s\\0' ${texts.map(shellWord).join(" ")}`], { encoding: "utf8" });
  expect(printed.split("\0").slice(0, -1)).toEqual(texts);
});
