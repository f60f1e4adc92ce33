import { isBuiltin } from "node:module";
import type { Metafile } from "esbuild";
import { groupBy, sum } from "../../../shared/collections/index.js";
import { InputError } from "../../../shared/errors/index.js";
import { resolve } from "../../../shared/locations/index.js";
import { compareText } from "../../../shared/text/index.js";
import type { Compiled } from "../compiled.js";
import type { Source } from "../source/open.js";
import type { Inspector } from "./inspector.js";

/** The bundler labels a module with its path from the root: in a comment, and as the name of its wrapper. */
const LABEL_ABOVE_ROOT = /^(\/\/ (?:.* in )?| +(?:async )?")(\.\.\/[^"\n]+)/gm;

/** What the bundler made, with no trace of where on this machine the packages above the root are. */
export class Made {
  readonly program: string;
  /** Each file's name in the source, by the bundler's path for it. */
  private readonly names: Map<string, string | undefined>;
  private readonly bytesSaved = new Map<string, number>();

  constructor(
    private readonly source: Source,
    private readonly inspector: Inspector,
    private readonly metafile: Metafile,
    text: string,
  ) {
    this.names = new Map(Object.keys(metafile.inputs).map((key) => [key, source.bounds.nameOf(this.pathOf(key))]));
    this.program = text.replace(LABEL_ABOVE_ROOT, (label, start: string, key: string) => {
      const name = this.names.get(key);
      if (name && start.endsWith('"')) this.bytesSaved.set(key, Buffer.byteLength(key) - Buffer.byteLength(name));
      return name ? start + name : label;
    });
  }

  contents(): Compiled["contents"] {
    const files = Object.values(this.metafile.outputs)
      .flatMap(({ inputs }) => Object.entries(inputs))
      .flatMap(([key, { bytesInOutput }]) => {
        const name = this.names.get(key);
        if (!name) return [];
        const owner = this.inspector.packageOf(this.pathOf(key), name);
        const title = owner ? [owner.name, owner.version].filter(Boolean).join("@") : name;
        return { title, owner, bytes: bytesInOutput - (this.bytesSaved.get(key) ?? 0) };
      });
    return [...groupBy(files, ({ title }) => title)]
      .map(([name, same]) => ({
        name,
        package: same.some(({ owner }) => owner),
        bytes: sum(same.map(({ bytes }) => bytes)),
      }))
      .sort((a, b) => Number(a.package) - Number(b.package) || compareText(a.name, b.name));
  }

  /** The bundler lets two kinds of import stand: a web address, and a missing package that is asked for in a `try`. */
  leftOut(): string[] {
    const warnings: string[] = [];
    for (const [key, { imports }] of Object.entries(this.metafile.inputs)) {
      const name = this.names.get(key);
      for (const { path, kind } of imports.filter((one) => one.external && !isBuiltin(one.path))) {
        if (/^(https?:)?\/\//.test(path)) {
          throw new InputError("outside-source", `${name} imports ${path}, which is outside the source`, {
            fix: "Install it as a package, or copy it into the source.",
          });
        }
        // An import of types alone is listed too, though it is gone.
        if (kind === "import-statement") continue;
        warnings.push(`${name} tries to load ${path}, which is not installed and so is not in main.mjs.`);
      }
    }
    return warnings;
  }

  private pathOf(key: string): string {
    return resolve(this.source.root, key);
  }
}
