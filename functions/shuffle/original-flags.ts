/** What the command line of DeepVariant's shuffle_tfrecords_beam.py needs, beyond the options that kept their names. */
import { z } from "zod";
import { withoutRunner } from "../../shared/beam/index.js";
import { option } from "../../shared/define/options.js";

export const originalOptions = {
  runner: option(z.string().min(1).optional(), { description: "Beam's. Only DirectRunner is accepted.", hidden: true }),
  givenPatterns: option(z.string().optional(), { description: "The patterns as they were typed.", hidden: true }),
  givenPrefix: option(z.string().optional(), { description: "The prefix as it was typed.", hidden: true }),
};

/** Notes the spellings that the dataset config quotes, before an entry point makes them absolute. */
export function translateOriginalFlags(options: Record<string, unknown>): Record<string, unknown> {
  const rest = withoutRunner(options);
  if ("givenPatterns" in rest) return rest;
  const { inputPatternList: patterns, outputPatternPrefix: prefix } = rest;
  // The command line joins a repeated flag's values by putting a comma before each.
  const givenPatterns = [patterns].flat().join(",").replace(/^,/, "");
  return { ...rest, givenPatterns, ...(typeof prefix === "string" && { givenPrefix: prefix }) };
}
