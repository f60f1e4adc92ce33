/** Follows the compiler: assembles and checks each workflow, makes the command executable, and adds ONNX Runtime. */
import { chmodSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { loadWorkflow, toPrecompiled } from "../local/runner/index.js";
import { writeOnnxRuntime } from "./onnx-runtime.js";
import { assembleWorkflow, workflowNames } from "./workflows.js";

const root = fileURLToPath(new URL("../../", import.meta.url));
const built = join(root, "dist", "workflows");

mkdirSync(built, { recursive: true });
for (const name of workflowNames(root)) {
  const [stem, source] = [join(built, `${name}.workflows`), assembleWorkflow(root, name)];
  writeFileSync(`${stem}.yaml`, source);
  writeFileSync(`${stem}.json`, toPrecompiled(loadWorkflow(source, `${stem}.yaml`)));
}
chmodSync(join(root, "dist", "cli", "main.js"), 0o755);
await writeOnnxRuntime(root);
