import type { Context } from "../../../../shared/define/functions.js";
import { InputError, messageOf } from "../../../../shared/errors/index.js";
import { bundledEncoderFile } from "../../../../shared/settings/encoders.js";
import type { EncoderModule } from "./api.js";
import { compileModule } from "./compile.js";

export interface FoundModule {
  /** What to import. */
  url: string;
  digest: string;
}

/**
 * Runs none of the user's code, and stores none. In the cloud it is a file of the functions' own archive, which no
 * function can write. On one machine it is compiled into memory.
 */
export async function findModule(encoder: string, { objects, settings }: Context): Promise<FoundModule> {
  if (!settings.stack) return compileModule(encoder, objects);
  const digest = settings.stack.encoders?.[encoder] ?? "";
  return { url: new URL(bundledEncoderFile(encoder), import.meta.url).href, digest };
}

const loaded = new Map<string, EncoderModule>();

/** `digest` is the module's when the run began. */
export async function loadModule(encoder: string, digest = "", context: Context): Promise<EncoderModule> {
  const known = loaded.get(digest);
  if (known) return known;
  const found = await findModule(encoder, context);
  if (found.digest !== digest) {
    throw new InputError("encoder-changed", `The encoder ${encoder} changed during the run`, {
      fix: "Run the same command again.",
    });
  }
  const exported = await import(found.url).catch((cause: unknown) => {
    const message = messageOf(cause).replaceAll(found.url, encoder).slice(0, 1000);
    throw new InputError("bad-encoder", `The encoder ${encoder} failed as it loaded: ${message}`, {
      fix: "Mend the module, and run the same command again.",
      cause,
    });
  });
  // CommonJS exports arrive as the default one.
  const module = exported.encode ? exported : exported.default;
  if (typeof module?.encode !== "function" || !["function", "undefined"].includes(typeof module.validate)) {
    throw new InputError("bad-encoder", `The encoder ${encoder} does not export the functions that it must`, {
      fix: "Export a function named encode, and optionally one named validate.",
    });
  }
  loaded.set(digest, module);
  return module;
}
