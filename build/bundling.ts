/** What the deployed archive's bundle and the command's have in common. */
import type { Plugin } from "esbuild";

/** Bundled CommonJS packages call `require` for Node's own modules. */
export const REQUIRE =
  'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);';

/** Half of zod is translations of its messages, which `import { z }` would bring along. */
export const ENGLISH_ONLY: Plugin = {
  name: "english-only",
  setup({ onLoad }) {
    const contents = 'export { default as en } from "./en.js";';
    onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({ contents }));
  },
};
