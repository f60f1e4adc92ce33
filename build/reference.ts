/** Each pipeline's reference page and JSON Schema, from its request schema. `npm run reference` writes them. */
import { mkdirSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { z } from "zod";
import { pipelines } from "../functions/index.js";
import { argumentName, type OptionInfo, optionsOf } from "../shared/define/options.js";
import type { Pipeline } from "../shared/define/pipeline.js";

/** The generated files' texts, by their paths from the repository's root. */
export function referenceFiles(): Map<string, string> {
  return new Map(
    pipelines.flatMap((pipeline) => [
      [`docs/${pipeline.name}-options.md`, page(pipeline)],
      [`docs/schemas/${pipeline.name}.json`, schema(pipeline)],
    ]),
  );
}

function schema({ request }: Pipeline): string {
  const whole = z.toJSONSchema(request, { io: "input" });
  for (const { name, hidden } of optionsOf(request)) if (hidden) delete whole.properties?.[name];
  return `${JSON.stringify(whole, null, 2)}\n`;
}

function page({ name, argument, request }: Pipeline): string {
  const code = (values: readonly unknown[]): string => values.map((value) => `\`${value}\``).join(", ");
  const row = (option: OptionInfo): string => {
    const given = option.name === argument && !option.alsoFlag ? argumentName(option) : option.flag;
    const defaults = option.default === undefined || option.default === false ? [] : [option.default].flat();
    const meaning = `${option.description.replaceAll("*", "\\*")}${option.enum ? ` One of ${code(option.enum)}.` : ""}`;
    return `| \`${given}\` | \`${option.name}\` | ${code(defaults)} | ${meaning} |`;
  };
  return `# Options of \`trainyard ${name}\`

<!-- Written by "npm run reference", from the request schema. -->

A flag and its key in a request file or the library mean the same. Hyphens and underscores work in both.
[schemas/${name}.json](schemas/${name}.json) is the request's JSON Schema, for editors.

| Flag | Key | Default | Meaning |
| --- | --- | --- | --- |
${optionsOf(request)
  .filter(({ hidden }) => !hidden)
  .map(row)
  .join("\n")}
`;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  mkdirSync("docs/schemas", { recursive: true });
  for (const [path, text] of referenceFiles()) writeFileSync(path, text);
}
