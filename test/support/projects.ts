/** Starting a process and its libraries costs more than most test files do, so those that can share one. */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const CHANGES_THE_PROCESS =
  /vi\.(mock|doMock|spyOn|stub\w+|useFakeTimers|setConfig)\(|process\.(env[.[][^=\n]+ = |chdir|set[eug]+id)|"@pulumi\//;

/** Whether a test file, or any test code that it imports, leaves its process unfit for another file. */
function needsOwnProcess(file: string, seen = new Set<string>()): boolean {
  if (seen.has(file) || !file.startsWith("test/") || !existsSync(file)) return false;
  seen.add(file);
  const text = readFileSync(file, "utf8");
  const imports = [...text.matchAll(/"(\.[^"]+)\.js"/g)].map(([, path]) => join(dirname(file), `${path}.ts`));
  return CHANGES_THE_PROCESS.test(text) || imports.some((one) => needsOwnProcess(one, seen));
}

const deep = ["rehearsal", "processes"];
const isolated = readdirSync("test")
  .filter((folder) => !["independent", ...deep].includes(folder))
  .flatMap((folder) => readdirSync(join("test", folder), { recursive: true }).map((name) => `test/${folder}/${name}`))
  .filter((file) => file.endsWith(".test.ts") && needsOwnProcess(file));

/** They run in the order of their names, which starts the longest files first. */
export const projects = [
  { name: "deep", include: deep.map((folder) => `test/${folder}/*.test.ts`) },
  { name: "isolated", include: isolated },
  {
    name: "shared",
    include: ["test/**/*.test.ts"],
    // Each independent check installs its own tools, and has its own `run` script.
    exclude: [...isolated, ...[...deep, "independent"].map((folder) => `test/${folder}/**`)],
    isolate: false,
  },
];
