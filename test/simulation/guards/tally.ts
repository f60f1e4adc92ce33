import type { Reporter, TestCase, TestModule } from "vitest/node";
import { hasFailed, isSeed, nameOf, printTable } from "../tally.js";

const KINDS: Record<string, (test: TestCase) => boolean> = {
  Seeds: isSeed,
  "Aimed faults": (test) => test.meta().simulated !== undefined && !isSeed(test),
  "Fault-free runs": ({ name }) => name.includes("without faults"),
};

const testsOf = (module: TestModule): TestCase[][] =>
  Object.values(KINDS).map((isOfKind) => [...module.children.allTests()].filter(isOfKind));

/** Says how many tests failed without each guard. The command fails only if there is a guard that none of them needs. */
export class GuardTally implements Reporter {
  onTestRunEnd(modules: ReadonlyArray<TestModule>): void {
    const rows = modules.map((module) => [
      module.project.name,
      nameOf(module),
      ...testsOf(module).map((tests) => `${tests.filter(hasFailed).length} of ${tests.length}`),
    ]);
    printTable(["Guard removed", "Pipeline", ...Object.keys(KINDS)], rows);
    process.exitCode = modules.every((module) => testsOf(module).flat().some(hasFailed)) ? 0 : 1;
  }
}
