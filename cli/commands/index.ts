import type { Command } from "commander";
import { addDemoCommand } from "./demo.js";
import { addDevCommand } from "./dev.js";
import { addDoctorCommand } from "./doctor.js";
import { addInitCommand } from "./init.js";
import { addInspectCommand } from "./inspect.js";
import { addMatchCommand } from "./match.js";
import { addModelsCommand } from "./models.js";
import { addPredictCommand } from "./predict.js";
import { addRunCommand } from "./run.js";
import { addRunsCommand } from "./runs.js";

/** The commands that are no pipeline's own. */
export function addOtherCommands(program: Command, signal: AbortSignal): void {
  addPredictCommand(program, signal);
  addInspectCommand(program, signal);
  addMatchCommand(program);
  addModelsCommand(program);
  addRunCommand(program, signal);
  addRunsCommand(program);
  addDevCommand(program, signal);
  addDoctorCommand(program, signal);
  addDemoCommand(program, signal);
  addInitCommand(program);
}
