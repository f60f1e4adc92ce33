/**
 * Loads one large CommonJS file through V8's code cache, which Node 20 does not do for itself. The cache lies in
 * node_modules/.cache, so whoever could change it could as well change the file.
 */
import { mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { cachedDataVersionTag } from "node:v8";
import { Script } from "node:vm";
import { digest } from "../digest/index.js";

export interface CachedModule<T> {
  exports: T;
  /** Call it after the module's first use, so that the cache holds the functions that were compiled meanwhile. */
  save(): void;
}

/** Each `use` has a cache of its own, since reading code that will not run costs as much as compiling it. */
export function requireCached<T>(file: string, use = ""): CachedModule<T> {
  const { size, mtimeMs } = statSync(file);
  const key = digest([file, use, size, mtimeMs, process.version, process.arch, cachedDataVersionTag()]);
  const modules = /^.*[\\/]node_modules(?=[\\/])/.exec(file)?.[0] ?? dirname(file);
  const cache = join(modules, ".cache", "trainyard", `${key}.v8`);

  const cachedData = attempt(() => readFileSync(cache));
  const source = `(function (exports, require, module, __filename, __dirname) {${readFileSync(file, "utf8")}\n})`;
  const script = new Script(source, { filename: file, cachedData });
  const module = { exports: {} as T };
  script.runInThisContext()(module.exports, createRequire(file), module, file, dirname(file));

  let isSaved = cachedData !== undefined && !script.cachedDataRejected;
  const write = (): void => {
    const draft = `${cache}.${process.pid}`;
    mkdirSync(dirname(cache), { recursive: true });
    // V8 does not check a cache for damage, so it must appear whole.
    writeFileSync(draft, script.createCachedData(), { flush: true });
    renameSync(draft, cache);
  };
  return {
    exports: module.exports,
    save(): void {
      if (!isSaved) attempt(write);
      isSaved = true;
    },
  };
}

/** An installation may be read-only, and then goes without. */
function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
