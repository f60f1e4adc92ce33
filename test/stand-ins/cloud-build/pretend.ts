/** In place of Docker: a Dockerfile's own words decide how its build goes, and nothing is run. */
import { parseReference, versionOf } from "../../../shared/containers/reference.js";
import { type RegistryStore, untar } from "../registry/store.js";

export interface Pretence {
  /** `RUN false` fails, and `RUN sleep infinity` never ends. */
  ending: "succeeds" | "fails" | "hangs";
  log: string[];
  /** Makes an image whose one layer lists the context's files, and gives its digest. */
  push(store: RegistryStore, tag: string): string;
}

export function pretendToBuild(archive: Buffer, dockerfile: string): Pretence {
  const files = untar(archive);
  const lines = files[dockerfile]?.bytes.toString().trim().split(/\r?\n/) ?? [];
  const stop = lines.findIndex((line) => /^RUN (false|sleep infinity)/.test(line));
  const log = lines.slice(0, stop < 0 ? undefined : stop + 1).map((line, index) => `#${index + 1} ${line}`);
  const fails = lines.length === 0 || lines[stop]?.startsWith("RUN false");
  return {
    ending: fails ? "fails" : stop < 0 ? "succeeds" : "hangs",
    log: fails ? [...log, "process did not complete successfully: exit code: 1"] : log,
    push(store, tag) {
      const target = parseReference(tag);
      const listing = Object.entries(files).map(([path, { bytes }]) => `${path} ${bytes.toString("base64")}\n`);
      return store.putImage(target.path, versionOf(target), { format: "docker", layers: [listing.join("")] });
    },
  };
}
