/** The file that says which version is current. */
import { z } from "zod";
import { TransientError } from "../errors/index.js";
import { join } from "../locations/index.js";
import { ABSENT, type ObjectReader, type Objects } from "../ports/objects.js";
import { StoredFormat, unlessOvertaken, type Versioned } from "../stored/index.js";

export const POINTER_PATH = "models/current.json";

export const versionName = z.string().regex(/^v\d+$/);

const pointer = z.object({
  version: versionName,
  /** What was current before each promotion by hand, latest first. Beyond these, a version's baseline tells. */
  earlier: z.array(versionName).optional(),
});
type Pointer = z.infer<typeof pointer>;

const pointers = new StoredFormat("current-version pointer", 1, pointer);

export function findPointer(objects: ObjectReader, out: string): Promise<Versioned<Pointer> | undefined> {
  return pointers.findVersioned(objects, join(out, POINTER_PATH));
}

/** Fails if the pointer is no longer as it was `seen`. */
export async function movePointer(
  objects: Objects,
  out: string,
  seen: Versioned<Pointer> | undefined,
  next: Pointer,
): Promise<void> {
  const ifGeneration = seen?.generation ?? ABSENT;
  if (await unlessOvertaken(pointers.write(objects, join(out, POINTER_PATH), next, { ifGeneration }))) return;
  throw new TransientError("pointer-moved", `The current version in ${out} changed while ${next.version} was judged`, {
    fix: "Run the same command again.",
  });
}
