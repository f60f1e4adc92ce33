import { rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it } from "vitest";
import { TrainyardError } from "../../shared/errors/index.js";
import { mutate } from "./mutations.js";

export interface Target {
  /** Valid inputs, to be damaged. */
  samples(): Array<Uint8Array | string> | Promise<Array<Uint8Array | string>>;
  /** Reads the input to its end. It may mend checksums first, and may assert on the value. */
  parse(bytes: Buffer): unknown;
  /** Words of the format, to be put in at random. */
  tokens?: string[];
  /** What counts as a clear error, for a parser that does not throw ours. */
  isClear?(thrown: unknown): boolean;
  /** How many inputs to try, unless TRAINYARD_FUZZ gives a number. */
  quick?: number;
}

/** The words of the engine's own errors, which a catch-all may have wrapped in one of ours. */
const CRASH =
  /Cannot read prop|is not a function|is not iterable|call stack size|Invalid (typed )?array|Invalid string length|outside (the|buffer) bounds|out of bounds|allocation failed|\[object Object\]/;

function isOurs(thrown: unknown): boolean {
  if (!(thrown instanceof TrainyardError) || thrown.code === "internal") return false;
  return thrown.fix !== "" && thrown.message.length < 2000 && !CRASH.test(thrown.message);
}

/** Fails on the first damaged input that gives neither a value nor a clear error. */
export async function fuzz(target: Target, count: number, keepAt?: string) {
  const { parse, tokens = [], isClear = isOurs } = target;
  const samples = (await target.samples()).map((sample) => Buffer.from(sample));
  for (const sample of samples) await parse(Buffer.from(sample));
  const tally = { values: 0, refusals: 0 };
  for (let seed = 1; seed <= count; seed++) {
    const bytes = mutate(samples, tokens, seed);
    if (keepAt) writeFileSync(keepAt, bytes);
    const start = JSON.stringify(bytes.toString("latin1", 0, 400));
    try {
      await parse(bytes);
      tally.values++;
    } catch (cause) {
      if (!isClear(cause)) throw new Error(`Seed ${seed} gave no clear error, for ${start}`, { cause });
      tally.refusals++;
    }
  }
  return tally;
}

/** A long pass keeps the input under way in the temporary folder, so that a hang or a crash leaves it behind. */
export function itSurvivesFuzzing(parser: string, target: Target): void {
  const long = Number(process.env.TRAINYARD_FUZZ ?? 0);
  it(`gives a value or a clear error, in fuzzing ${parser}`, { timeout: 120_000 + long * 100 }, async () => {
    const keepAt = long ? join(tmpdir(), `trainyard-fuzz-${parser.replace(/\W+/g, "-")}`) : undefined;
    const { values, refusals } = await fuzz(target, long || (target.quick ?? 200), keepAt);
    if (keepAt) {
      rmSync(keepAt);
      process.stdout.write(`${parser}: ${values} values, ${refusals} refusals\n`);
    }
    expect(values, "inputs that were read to their end").toBeGreaterThan(0);
  });
}
