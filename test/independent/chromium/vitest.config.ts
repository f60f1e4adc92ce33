import { defineConfig } from "vitest/config";

export default defineConfig({
  test: { setupFiles: ["../../support/offline.ts"], testTimeout: 900_000, hookTimeout: 900_000 },
});
