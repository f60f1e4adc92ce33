import { withoutRunner } from "../../shared/beam/index.js";
import { InputError } from "../../shared/errors/index.js";

/** basic-pitch calls the argument --source, and the other pipelines call the destination --out. */
export function translateOriginalFlags(options: Record<string, unknown>): Record<string, unknown> {
  const { source, out, ...rest } = withoutRunner(options);
  const rename = (value: unknown, name: string, both: string): void => {
    if (value === undefined) return;
    if (rest[name] !== undefined) {
      throw new InputError("bad-request", `${both} are both given`, { fix: "Give one of them." });
    }
    rest[name] = value;
  };
  rename(source, "manifest", "--source and a manifest");
  rename(out, "destination", "--out and --destination");
  return rest;
}
