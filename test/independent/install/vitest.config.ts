import { defineConfig } from "vitest/config";

export default defineConfig({
  test: { setupFiles: ["../../support/offline.ts"], testTimeout: 1_800_000 },
});
