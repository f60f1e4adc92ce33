/** What `prepare` makes of a function. It waits in scratch, named by its content, for the run's steps. */
import { z } from "zod";
import type { Context } from "../../shared/define/functions.js";
import { digest, sha256 } from "../../shared/digest/index.js";
import { join } from "../../shared/locations/index.js";
import { SCRATCH_TRUSTED_MS, type Settings } from "../../shared/settings/index.js";
import { StoredFormat } from "../../shared/stored/index.js";
import { PROGRAM } from "./builders/layout.js";
import type { Signature } from "./runtime/signature.js";

const compiled = z.object({
  entry: z.string(),
  signature: z.custom<Signature>((value) => typeof value === "object" && value !== null),
  /** The user's own files, and each package as NAME@VERSION, with the bytes that it adds to the program. */
  contents: z.array(z.object({ name: z.string(), package: z.boolean(), bytes: z.int() })),
  warnings: z.array(z.string()),
});
export type Compiled = z.infer<typeof compiled>;

const records = new StoredFormat("compiled function", 1, compiled);

type Named = { digest: string };

export function programLocation({ scratch }: Settings, { digest: name }: Named): string {
  return join(scratch, "component", name, PROGRAM);
}

function recordLocation({ scratch }: Settings, { digest: name }: Named): string {
  return join(scratch, "component", name, "compiled.json");
}

export async function storeCompiled(record: Compiled, program: string, context: Context): Promise<Named> {
  const { objects, settings, clock } = context;
  const named = { digest: digest([record, sha256(program)]) };
  const [found, foundProgram] = await Promise.all(
    [recordLocation, programLocation].map((location) => objects.stat(location(settings, named))),
  );
  if (!found || !foundProgram || clock.nowMs() - found.updatedMs > SCRATCH_TRUSTED_MS) {
    await objects.write(programLocation(settings, named), program);
    await records.write(objects, recordLocation(settings, named), record);
  }
  return named;
}

export function loadCompiled(named: Named, { objects, settings }: Context): Promise<Compiled> {
  return records.read(objects, recordLocation(settings, named));
}
