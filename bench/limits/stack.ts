import { truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { LimitCase } from "./case.js";

export const STACK_CASES: LimitCase[] = [
  {
    name: "A stack file of 4 GiB",
    prepare(folder) {
      writeFileSync(join(folder, "trainyard.stack.json"), "{");
      truncateSync(join(folder, "trainyard.stack.json"), 2 ** 32);
      return ["runs", "--cloud"];
    },
    says: /over 1 MiB/,
  },
];
