import { expect, it } from "vitest";
import { formatBytes } from "../../shared/text/index.js";

it.each([
  [0, "0 bytes"],
  [1, "1 byte"],
  [999, "999 bytes"],
  [1500, "1.50 kB"],
  [999_499, "999 kB"],
  [999_500, "1.00 MB"],
  [600e9, "600 GB"],
])("%i bytes are written as %s", (bytes, text) => {
  expect(formatBytes(bytes)).toBe(text);
});
