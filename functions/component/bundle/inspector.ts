import type { Loader, OnLoadResult, Plugin } from "esbuild";
import { extension } from "../../../shared/locations/index.js";
import { withSlashes } from "../source/bounds.js";
import type { Source } from "../source/open.js";
import { inspectPackage, type Package, packageFolderOf, readCode } from "../source/packages.js";

/** Travels in a bundler message, which says where the import is. */
export interface Refusal {
  code: string;
  fix: string;
}

const NATIVE: Refusal = {
  code: "native-dependency",
  fix: "Use a package in plain JavaScript, or give a Dockerfile that installs this one as the source.",
};
const CODE = /\.[cm]?[jt]sx?$/;
const OWN_FOLDER = /\bimport\.meta\.(url|dirname|filename)\b|\b__(dir|file)name\b/;
const OWN_REQUIRE = /^(?![ \t]*(\/\/|\/?\*)).*\bcreateRequire\s*\(/m;
/** How a CommonJS script asks whether it is the program. In main.mjs it is not, and `module` does not exist. */
const IF_A_SCRIPT = /(?<=\brequire\.main\s*[!=]==?\s*)module\b|\bmodule(?=\s*[!=]==?\s*require\.main\b)/g;

/** Sees each file before the bundler reads it, by its real path, however the import reached it. */
export class Inspector {
  readonly warnings = new Set<string>();
  private readonly packages = new Map<string, Package>();

  constructor(private readonly source: Source) {}

  get plugin(): Plugin {
    return {
      name: "inspector",
      setup: ({ onLoad }) => onLoad({ filter: /./, namespace: "file" }, ({ path }) => this.inspect(withSlashes(path))),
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

  private inspect(path: string): OnLoadResult | undefined {
    const name = this.source.bounds.nameOf(path);
    if (!name) return this.outside();
    const owner = this.packageOf(path, name);
    if (owner?.native) return refuse(`${owner.name} is a native package (${owner.native})`, NATIVE);
    if (name.endsWith(".node")) return refuse(`${name} is a native addon`, NATIVE);
    if (!CODE.test(name)) return undefined;

    const { text, utf16 } = readCode(path);
    if (!owner && OWN_REQUIRE.test(text)) {
      const fix = "Use import, or a plain require(), which the bundler can follow.";
      return refuse(`${name} loads modules through createRequire, so they would be left out`, {
        code: "bad-source",
        fix,
      });
    }
    if (!owner && text.includes("\ufffd"))
      this.warnings.add(`${name} is not in UTF-8, and some of its letters are lost. Save it as UTF-8.`);
    if (OWN_FOLDER.test(text)) {
      this.warnings.add(
        `${owner?.name ?? name} refers to its own location, and will find no files beside it in main.mjs.`,
      );
    }
    const contents = owner ? text : text.replace(IF_A_SCRIPT, "false");
    if (!utf16 && contents === text) return undefined;
    return { contents, loader: extension(name).replace(/^\.[cm]?/, "") as Loader };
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
