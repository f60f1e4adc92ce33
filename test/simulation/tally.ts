/** A reporter for the long pass: a row for each test file, and what the first few failures were. */
import { basename } from "node:path";
import type { Reporter, TestCase, TestModule } from "vitest/node";

const SHOWN = 10;

export const say = (line: string): void => void process.stdout.write(`${line}\n`);

export const hasFailed = (test: TestCase): boolean => test.result().state === "failed";
export const isSeed = (test: TestCase): boolean => test.meta().simulated?.seed !== undefined;
export const nameOf = ({ moduleId }: TestModule): string => basename(moduleId, ".test.ts");

export function printTable(header: string[], rows: Array<Array<string | number>>): void {
  for (const row of [header, header.map(() => "---"), ...rows]) {
    say(`| ${row.map((cell) => cell.toLocaleString("en")).join(" | ")} |`);
  }
}

function rowOf(module: TestModule): Array<string | number> {
  const tests = [...module.children.allTests()];
  const sum = (figure: "runs" | "faults" | "cpuMs", of = tests): number =>
    of.reduce((total, test) => total + (test.meta().simulated?.[figure] ?? 0), 0);
  const aimed = tests.filter((test) => !isSeed(test));
  return [
    nameOf(module),
    tests.filter(isSeed).length,
    sum("runs", aimed),
    sum("faults"),
    tests.filter(hasFailed).length + module.errors().length,
    `${Math.round(sum("cpuMs") / 1000)} s`,
  ];
}

export default class Tally implements Reporter {
  private failures = 0;

  onTestCaseResult(test: TestCase): void {
    if (!hasFailed(test)) return;
    say(`FAILED ${nameOf(test.module)}: ${test.fullName}`);
    if (++this.failures <= SHOWN) say(`${test.result().errors?.[0]?.message}\n`);
  }

  onTestRunEnd(modules: ReadonlyArray<TestModule>, errors: ReadonlyArray<{ message: string }>): void {
    for (const { message } of [...modules.flatMap((module) => module.errors()), ...errors]) say(`FAILED: ${message}`);
    const rows = modules.filter((module) => nameOf(module) !== "self-check").map(rowOf);
    printTable(["Pipeline", "Seeds", "Aimed runs", "Faults", "Failures", "Processor time"], rows.sort());
  }
}
