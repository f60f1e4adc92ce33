/** A worker process's entry point. Its arguments are the state folder and the number of workers. */

import { pipelinesFor } from "../../functions/load.js";
import type { DeclaredFunction } from "../../shared/define/functions.js";
import { LocalExecutions } from "../adapters/executions.js";
import { Home } from "../home.js";
import { localPorts } from "../ports.js";
import { serveJobs } from "./serve.js";

const home = new Home({ home: process.argv[2], workers: Number(process.argv[3]) });
const ports = localPorts(home);
const executions = new LocalExecutions(home.executions, ports.objects, () =>
  Promise.reject(new Error("A worker process cannot run a workflow")),
);

/** A pipeline's functions begin with its name. Those of runs in general stay in the parent. */
async function get(name: string): Promise<DeclaredFunction | undefined> {
  const hosted = await pipelinesFor(name.split("-")[0]);
  return hosted.flatMap(({ functions }) => functions).find((declared) => declared.name === name);
}

/** For the launcher, which keeps the compiled code of a worker that has done a job. */
export const warmed = new Promise<boolean>((resolve) => {
  serveJobs({ get }, { ...ports, executions }, () => resolve(true));
});
