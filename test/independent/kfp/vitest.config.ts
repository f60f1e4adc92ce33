import { defineConfig } from "vitest/config";

export default defineConfig({
  test: { setupFiles: ["../../support/offline.ts"], testTimeout: 120_000, hookTimeout: 120_000 },
});
