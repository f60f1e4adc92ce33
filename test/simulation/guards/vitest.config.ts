/** Runs the quick set once for each guard, with that guard taken out as its file is loaded. No file is changed. */
import { defineConfig, type Plugin } from "vitest/config";
import { GUARDS, type Guard } from "./list.js";
import { GuardTally } from "./tally.js";

function without({ name, file, from, to }: Guard): Plugin {
  return {
    name,
    enforce: "pre",
    transform: (text, id) => (id.endsWith(`/${file}`) ? text.replace(from, to) : undefined),
  };
}

export default defineConfig({
  test: {
    globalSetup: ["test/support/build.ts"],
    reporters: [new GuardTally()],
    projects: GUARDS.map((guard) => ({
      plugins: [without(guard)],
      test: {
        name: guard.name,
        include: [`test/simulation/${guard.caughtBy ?? "toy"}.test.ts`],
        setupFiles: ["test/support/offline.ts"],
        testTimeout: 120_000,
      },
    })),
  },
});
