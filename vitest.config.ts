import { defineConfig } from "vitest/config";
import { projects } from "./test/support/projects.js";

const each = { setupFiles: ["test/support/offline.ts"], testTimeout: 120_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    globalSetup: ["test/support/build.ts"],
    maxWorkers: 2,
    projects: projects.map((project) => ({ test: { ...each, ...project } })),
  },
});
