import { describe, expect, it } from "vitest";
import { InputError, messageOf } from "../../shared/errors/index.js";
import { fuzz } from "./fuzz.js";

const samples = () => ['{"a": [1, 2], "b": "text"}'];
const refusal = (message: string) => new InputError("bad", message, { fix: "Mend it." });
function json(bytes: Buffer) {
  try {
    return JSON.parse(bytes.toString());
  } catch {
    throw refusal("It is not JSON.");
  }
}

describe("the fuzzer", () => {
  it("passes a parser that gives values and clear errors, alike on every run", async () => {
    const tally = await fuzz({ samples, parse: json }, 300);
    expect(Math.min(tally.values, tally.refusals)).toBeGreaterThan(10);
    expect(await fuzz({ samples, parse: json }, 300)).toEqual(tally);
  });

  it("fails a parser that trusts its input's shape", async () => {
    await expect(fuzz({ samples, parse: (bytes) => json(bytes).a.length }, 1000)).rejects.toThrow("no clear error");
  });

  it("fails a parser that passes a crash off as an error of ours", async () => {
    function parse(bytes: Buffer) {
      try {
        return json(bytes).a.length;
      } catch (thrown) {
        throw refusal(messageOf(thrown));
      }
    }
    await expect(fuzz({ samples, parse }, 1000)).rejects.toThrow("no clear error");
  });
});
