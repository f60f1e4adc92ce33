import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Refusal } from "../../local/runner/errors.js";
import { type Context, evaluate } from "../../local/runner/expressions/evaluate.js";
import { parseExpression } from "../../local/runner/expressions/parse.js";
import {
  execute,
  fromPrecompiled,
  loadWorkflow,
  toPrecompiled,
  WorkflowFailure,
  WorkflowLoadError,
} from "../../local/runner/index.js";
import { itSurvivesFuzzing } from "../support/fuzz.js";
import { assign, catching, FakeHost, refusalOf, reply, returning, routine, run, source, URL } from "./harness.js";

const seed = 20261225;
const OPERANDS = ["0", "7", "2.5", "9223372036854775807", '"a"', '"3"', "true", "null", "input", "input.a", "[1]"];
const OPERATORS = "+ - * / // % < <= == != in and or".split(" ");
const UNARY = ["not", "-", "len", "keys", "int", "double", "string", "json.encode_to_string", "sys.get_env"];
const BINARY = ["default", "map.get", "math.min", "math.max"];

const pieces = fc.constantFrom(...OPERANDS, ...OPERATORS, ...UNARY, ...BINARY, ..."()[]{}.,:\"'\\ ");
const soup = fc.array(pieces, { maxLength: 12 }).map((parts) => parts.join(" "));

const { wellFormed } = fc.letrec<{ wellFormed: string }>((tie) => {
  const inner = tie("wellFormed");
  return {
    wellFormed: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom(...OPERANDS),
      fc.tuple(inner, fc.constantFrom(...OPERATORS), inner).map((parts) => `(${parts.join(" ")})`),
      fc.tuple(fc.constantFrom(...UNARY), inner).map(([name, a]) => `${name}(${a})`),
      fc.tuple(fc.constantFrom(...BINARY), inner, inner).map(([name, a, b]) => `${name}(${a}, ${b})`),
      fc.tuple(inner, inner).map(([a, b]) => `(${a})[${b}]`),
    ),
  };
});

/** An expression's text, how tightly its outermost operator binds, and its value by JavaScript's own arithmetic. */
type Tree<T> = { text: string; level: number; value: T };

function joined<A, T>(a: Tree<A>, operator: string, level: number, b: Tree<A>, value: T): Tree<T> {
  const side = (one: Tree<A>, least: number) => (one.level < least ? `(${one.text})` : one.text);
  return { text: `${side(a, level)} ${operator} ${side(b, level + 1)}`, level, value };
}

const sum: fc.Memo<Tree<bigint>> = fc.memo((depth) => {
  const digit = fc.bigInt(-9n, 9n).map((value) => ({ text: String(value), level: 5, value }));
  if (depth <= 1) return digit;
  const combined = fc
    .tuple(sum(), sum())
    .chain(([a, b]) =>
      fc.constantFrom(
        joined(a, "+", 3, b, a.value + b.value),
        joined(a, "-", 3, b, a.value - b.value),
        joined(a, "*", 4, b, a.value * b.value),
      ),
    );
  return fc.oneof(digit, combined);
});
const comparison = fc
  .tuple(sum(4), sum(3))
  .chain(([a, b]) =>
    fc.constantFrom(
      joined(a, "<", 2, b, a.value < b.value),
      joined(a, ">=", 2, b, a.value >= b.value),
      joined(a, "!=", 2, b, a.value !== b.value),
    ),
  );
const logic = (left: typeof comparison, right: typeof comparison) =>
  fc
    .tuple(left, right)
    .chain(([a, b]) =>
      fc.constantFrom(joined(a, "and", 1, b, a.value && b.value), joined(a, "or", 0, b, a.value || b.value)),
    );
const condition = fc.oneof(
  logic(logic(comparison, comparison), comparison),
  logic(comparison, logic(comparison, comparison)),
);

const LOOP =
  "main:\n  steps:\n    - a:\n        for:\n          value: v\n          in: [1]\n          steps:\n            - b:\n                return: ${v}";
const subworkflows = { twice: routine(["n", { by: 2 }], returning("n * by")) };
const CALLS = {
  get: {
    ...catching({ call: "http.get", args: { url: URL, timeout: 5 }, result: "got" }),
    retry: "${http.default_retry}",
  },
  set: assign({ m: { k: [1, 2.5] }, "m.k[0]": "${input.a[0]}" }),
  choose: { switch: [{ condition: "${m.k[0] > 1}", raise: "big" }] },
  double: { call: "twice", args: { n: "${len(m.k)}" }, result: "n" },
  ...returning("n"),
};

describe("for arbitrary input", () => {
  it("the expression parser gives a tree, or a sentence that names the line", () => {
    const seen = { parsed: 0, refused: 0 };
    const property = fc.property(fc.oneof(fc.string({ unit: "binary" }), fc.string(), soup), (text) => {
      try {
        parseExpression(text, 7);
        seen.parsed++;
      } catch (thrown) {
        expect(thrown).toBeInstanceOf(Refusal);
        expect(thrown).toMatchObject({ line: 7, message: expect.stringMatching(/^.{15,}\.$/s) });
        seen.refused++;
      }
    });
    fc.assert(property, { seed, numRuns: 3000, examples: [["(".repeat(397)], ["[".repeat(397)], ["-".repeat(397)]] });
    expect(Math.min(seen.parsed, seen.refused)).toBeGreaterThan(30);
  });

  it("a well-formed expression gives a value or a tagged error, and never a crash", async () => {
    let values = 0;
    const property = fc.asyncProperty(wellFormed, async (text) => {
      const ending = await run(returning(text), { argument: { a: [1] } }).catch((thrown: unknown) => thrown);
      if (!(ending instanceof Error)) values++;
      else
        expect(ending).toMatchObject({
          name: WorkflowFailure.name,
          payload: { tags: [expect.stringMatching(/Error$/)] },
        });
    });
    await fc.assert(property, { seed, numRuns: 400 });
    expect(values).toBeGreaterThan(80);
  });

  it("an expression with no more brackets than it needs has its tree's value", () => {
    const property = fc.property(condition, ({ text, value }) => {
      expect(evaluate(parseExpression(text, 1), {} as Context), text).toBe(value);
    });
    fc.assert(property, { seed, numRuns: 500 });
  });

  itSurvivesFuzzing("workflow expressions", {
    samples: () => ['not("a" in m) and m.list[0] // 2 >= -1.5', "default(map.get(m, 'b\\n'), len([1, null]))"],
    tokens: [...OPERANDS, ...OPERATORS, ...UNARY, ...BINARY],
    parse: (bytes) => parseExpression(bytes.toString(), 1),
    isClear: (thrown) => thrown instanceof Refusal,
  });

  itSurvivesFuzzing("workflow files", {
    samples: () => [LOOP, source(CALLS, { subworkflows })],
    tokens: [
      "${",
      "}",
      "- ",
      ": ",
      "\n---\n",
      "&a ",
      "*a",
      "!!",
      "? ",
      "|",
      "next: ",
      "steps:",
      "end",
      "null",
      "[",
      "{",
    ],
    parse(bytes) {
      const workflow = loadWorkflow(bytes.toString(), "test.yaml");
      expect(toPrecompiled(fromPrecompiled(toPrecompiled(workflow)))).toBe(toPrecompiled(workflow));
      return execute(workflow, { argument: { a: [1] }, env: {}, host: new FakeHost() });
    },
    isClear: (thrown) =>
      (thrown instanceof WorkflowLoadError || thrown instanceof WorkflowFailure) &&
      /^test\.yaml:[1-9]\d*: /.test(thrown.message),
  });

  it.for(["[", "- ", "{a: ", "? "])("a file of nothing but %j is refused at the nesting limit", (opener) => {
    expect(refusalOf(`main:\n  ${opener.repeat(30_000)}`).message).toMatch(
      /^test.yaml:2: this is nested more than 100/,
    );
  });

  it("keys within keys are refused without being written out", () => {
    expect(refusalOf("? ".repeat(60)).message).toBe("test.yaml:1: a key must be a string.");
  });

  it("JSON passes through a reply and a request unchanged", async () => {
    const property = fc.asyncProperty(fc.jsonValue({ stringUnit: "binary" }), async (json) => {
      const text = JSON.stringify({ json });
      const host = new FakeHost(reply(200, text));
      const fetch = { call: "http.get", args: { url: URL }, result: "got" };
      await run({ fetch, send: { call: "http.post", args: { url: URL, body: "${got.body}" } } }, { host });
      expect(JSON.parse(host.calls[1]?.body ?? "")).toEqual(JSON.parse(text));
    });
    await fc.assert(property, { seed, numRuns: 100 });
  });
});
