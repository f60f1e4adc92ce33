/** Seeded damage to a valid input, of the kinds that reach a parser's edges. */
type Below = (bound: number) => number;

const SYNTAX = [
  ..."\"',;\t\r\n\0\\[]{}()<>:-.e#%&*!|",
  "\r\n",
  "\uFEFF",
  "\u2028",
  "é",
  "😀",
  "__proto__",
  "null",
  "NaN",
];
const NUMERALS = ["0", "-1", "0.5", "1e309", "-1e-320", "4294967296", "9007199254740993", "999999999", ""];
/** As sizes and counts: zero, one, and the edges of each width. */
const FIELDS = [
  "00",
  "01",
  "7f",
  "80",
  "ff",
  "0000",
  "ffff",
  "00000000",
  "ffffffff",
  "ffffff7f",
  "7fffffff",
  "ffffffff0f",
];

export function seeded(seed: number): Below {
  let state = Math.imul(seed, 0x9e3779b9);
  return (bound) => {
    state = (state + 0x9e3779b9) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return Math.floor((((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32) * bound);
  };
}

function mutateOnce(bytes: Buffer, others: Buffer[], tokens: string[], below: Below): Buffer {
  const pick = <T>(choices: T[]) => choices[below(choices.length)] as T;
  // Headers decide most of what a parser does, so they get a third of the damage.
  const at = below((below(3) ? bytes.length : Math.min(bytes.length, 96)) + 1);
  const span = 1 + below(2 ** below(7));
  const put = (piece: Buffer, replaced = 0, from = at) =>
    Buffer.concat([bytes.subarray(0, from), piece, bytes.subarray(from + replaced)]);
  const token = () => Buffer.from(pick(tokens.length > 0 && below(2) ? tokens : SYNTAX));
  const repeated = (piece: Buffer) => Buffer.concat(Array(2 ** (1 + below(12))).fill(piece));
  return pick([
    () => put(Buffer.of((bytes[at] ?? 0) ^ (1 << below(8))), 1),
    () => put(Buffer.of(below(256)), 1),
    () => put(Buffer.alloc(0), span),
    () => bytes.subarray(0, at),
    () => put(token()),
    () => put(token(), span),
    () => put(repeated(below(2) ? token() : bytes.subarray(at, at + Math.min(span, 8)))),
    () => {
      const field = Buffer.from(pick(FIELDS), "hex");
      return put(field, field.length);
    },
    () => {
      const numeral = /\d+(\.\d+)?/.exec(bytes.toString("latin1", at));
      return put(Buffer.from(pick(NUMERALS)), numeral?.[0].length, at + (numeral?.index ?? 0));
    },
    () => {
      const other = pick(others);
      const from = below(other.length);
      return put(other.subarray(from, from + span * 4), below(2) * span);
    },
  ])();
}

export function mutate(samples: Buffer[], tokens: string[], seed: number): Buffer {
  const below = seeded(seed);
  let bytes = samples[below(samples.length)] as Buffer;
  for (let left = 1 + below(2 ** below(4)); left > 0; left--) bytes = mutateOnce(bytes, samples, tokens, below);
  return Buffer.from(bytes);
}
