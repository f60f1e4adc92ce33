import { type Module, webAssembly } from "./engine.js";
import { startTeam, type Team } from "./threads.js";
import { MOST_PAGES, type Workspace } from "./workspace.js";

export interface Kernels<Exports> {
  /** The exported functions, working on this memory. */
  open(workspace: Workspace): Promise<Exports>;
  /** The same on several threads, for which the workspace must be shared. */
  team(workspace: Workspace, threads: number): Promise<Team<Exports>>;
}

/**
 * `functions` gives the `(func (export "name") ...)` forms of a module, whose memory is declared here. It is called,
 * and the assembler loaded, only on first use.
 *
 * The engine first runs a function as quickly compiled code, and swaps in the optimised code between calls. So cut
 * long work into many calls.
 */
export function defineKernels<Exports>(functions: () => string): Kernels<Exports> {
  const modules = new Map<boolean, Promise<Module>>();
  const moduleFor = ({ shared }: Workspace): Promise<Module> => {
    const module = modules.get(shared) ?? assemble(functions(), shared);
    modules.set(shared, module);
    return module;
  };
  const open = async (workspace: Workspace): Promise<Exports> => {
    const { Instance } = webAssembly();
    return new Instance(await moduleFor(workspace), { host: { memory: workspace.memory } }).exports as Exports;
  };
  return {
    open,
    team: async (workspace, threads) =>
      startTeam(await open(workspace), await moduleFor(workspace), workspace.memory, threads),
  };
}

async function assemble(functions: string, shared: boolean): Promise<Module> {
  const { default: compile } = await import("watr/compile");
  const memory = `(import "host" "memory" (memory 1 ${MOST_PAGES} ${shared ? "shared" : ""}))`;
  return new (webAssembly().Module)(compile(`(module ${memory} ${functions})`));
}
