import type { Loader, OnLoadResult, Plugin } from "esbuild";
import { extension } from "../../../shared/locations/index.js";
import { MAX_BUNDLED_BYTES } from "../limits.js";
import { withSlashes } from "../source/bounds.js";
import { sizeOf } from "../source/entry.js";
import type { Source } from "../source/open.js";
import { inspectPackage, type Package, packageFolderOf, readCode } from "../source/packages.js";
import { neverAScript } from "./script.js";

/** Travels in a bundler message, which says where the import is. */
export interface Refusal {
  code: string;
  fix: string;
}

const NATIVE: Refusal = {
  code: "native-dependency",
  fix: "Use a package in plain JavaScript, or give a Dockerfile that installs this one as the source.",
};
const TOO_LARGE: Refusal = {
  code: "source-too-large",
  fix: "Pass large data as an InputFile, or put it in the --base-image.",
};
const READ_AS_TEXT = /\.([cm]?[jt]sx?|json|txt)$/;
const OWN_FOLDER = /\bimport\.meta\.(url|dirname|filename)\b|\b__(dir|file)name\b/;
const OWN_REQUIRE = /^(?![ \t]*(\/\/|\/?\*)).*\bcreateRequire\s*\(/m;

/** Sees each file before the bundler reads it, by its real path, however the import reached it. */
export class Inspector {
  readonly warnings = new Set<string>();
  private readonly packages = new Map<string, Package>();
  private bytes = 0;

  constructor(private readonly source: Source) {}

  get plugin(): Plugin {
    return {
      name: "inspector",
      setup: ({ onLoad }) =>
        onLoad({ filter: /./, namespace: "file" }, ({ path, with: { type } }) => this.inspect(withSlashes(path), type)),
    };
  }

  /** The package that a file belongs to, given its real path and its name in the source. */
  packageOf(path: string, name: string): Package | undefined {
    const inner = packageFolderOf(name);
    if (!inner) return undefined;
    const folder = path.slice(0, path.length - (name.length - inner.length));
    const found = this.packages.get(folder) ?? inspectPackage(folder, inner.replace(/^.*node_modules\//, ""));
    this.packages.set(folder, found);
    return found;
  }

  private inspect(path: string, type: string | undefined): OnLoadResult | undefined {
    const name = this.source.bounds.nameOf(path);
    if (!name) return this.outside();
    const owner = this.packageOf(path, name);
    if (owner?.native) return refuse(`${owner.name} is a native package (${owner.native})`, NATIVE);
    if (name.endsWith(".node")) return refuse(`${name} is a native addon`, NATIVE);
    this.bytes += sizeOf(path);
    if (this.bytes > MAX_BUNDLED_BYTES)
      return refuse(`With ${name}, main.mjs would be made from over ${MAX_BUNDLED_BYTES / 2 ** 20} MiB`, TOO_LARGE);
    const loader = type ?? (READ_AS_TEXT.test(name) ? extension(name).replace(/^\.[cm]?/, "") : undefined);
    if (!loader || loader === "bytes") return undefined;

    const { text, utf16 } = readCode(path);
    if (!owner && text.includes("\ufffd"))
      this.warnings.add(`${name} is not in UTF-8, and some of its letters are lost. Save it as UTF-8.`);
    if (type || !/^[jt]sx?$/.test(loader))
      return utf16 ? { contents: text, loader: loader === "json" ? "json" : "text" } : undefined;
    if (!owner && OWN_REQUIRE.test(text)) {
      const fix = "Use import, or a plain require(), which the bundler can follow.";
      return refuse(`${name} loads modules through createRequire, so they would be left out`, {
        code: "bad-source",
        fix,
      });
    }
    if (OWN_FOLDER.test(text)) {
      this.warnings.add(
        `${owner?.name ?? name} refers to its own location, and will find no files beside it in main.mjs.`,
      );
    }
    const contents = owner ? text : neverAScript(name, text);
    if (!utf16 && contents === text) return undefined;
    return { contents, loader: loader as Loader };
  }

  private outside(): OnLoadResult {
    const { copied, root } = this.source;
    return refuse(`This import leads outside the source${copied ? "" : `, which is ${root}`}`, {
      code: "outside-source",
      fix: copied
        ? "Put every file that the function imports in the source, with its packages in node_modules."
        : "Move the file into that folder, or name a folder that holds both with --root.",
    });
  }
}

function refuse(text: string, detail: Refusal): OnLoadResult {
  return { errors: [{ text, detail }] };
}
