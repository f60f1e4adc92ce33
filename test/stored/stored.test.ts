/** Today's code against what earlier commits stored. docs/stored-formats.md says how to add an example. */
import "../embeddings/in-process.js";
import { vi } from "vitest";
import type { StoredFormat } from "../../shared/stored/index.js";
import { describeDocuments } from "./documents.js";
import { describeModels } from "./models.js";
import { describeRuns } from "./runs.js";
import { describeServerState } from "./server-state.js";

const declared = vi.hoisted((): Array<StoredFormat<object>> => []);

// Most formats are private to their modules.
vi.mock(import("../../shared/stored/index.js"), async (original) => {
  const real = await original();
  class Noted<T extends object> extends real.StoredFormat<T> {
    constructor(...given: ConstructorParameters<typeof StoredFormat<T>>) {
      super(...given);
      declared.push(this);
    }
  }
  return { ...real, StoredFormat: Noted };
});

await describeDocuments(declared);
describeRuns();
describeModels();
describeServerState();
