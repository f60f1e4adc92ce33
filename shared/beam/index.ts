/** Apache Beam's own flags, which users bring along from the programs that Trainyard replaces. */
import { InputError } from "../errors/index.js";

const LEAVE_OUT = "Leave it out.";
const IN_THE_CLOUD =
  'Leave it out. To run on Google Cloud, deploy a stack and use "trainyard run REQUEST.yaml --cloud".';

const FLAGS: ReadonlyArray<[RegExp, string]> = [
  [/^(direct-num-workers|num-workers|max-num-workers)$/, "Use --workers."],
  [/^(project|region|zone|job-name|(staging|temp)-location|service-account-email|(sub)?network)$/, IN_THE_CLOUD],
  [/^(disk-size-gb|(worker-)?machine-type|autoscaling-algorithm|(no-)?use-public-ips|labels)$/, IN_THE_CLOUD],
  [/^(dataflow|worker|flexrs)-/, IN_THE_CLOUD],
  [/^(direct|sdk|environment|flink|spark)-/, LEAVE_OUT],
  [/^(save-main-session|job-endpoint|setup-file|requirements-file|extra-packages?|experiments?)$/, LEAVE_OUT],
  [/^(streaming|pickle-library|number-of-worker-harness-threads|(no-)?pipeline-type-check)$/, LEAVE_OUT],
];

export function refuseBeamFlag(flag: string): InputError | undefined {
  const fix = FLAGS.find(([pattern]) => pattern.test(flag.replace(/^--/, "")))?.[1];
  return fix ? new InputError("beam-flag", `${flag} is Beam's, and Trainyard does not use Beam`, { fix }) : undefined;
}

/** Takes `runner` out of a request's options. The direct runner asks for nothing that is not done anyway. */
export function withoutRunner({ runner, ...rest }: Record<string, unknown>): Record<string, unknown> {
  if (runner === undefined || /^direct(runner)?$/i.test(String(runner))) return rest;
  throw new InputError("beam-flag", `--runner=${runner} is Beam's, and Trainyard does not use Beam`, {
    fix: IN_THE_CLOUD,
  });
}
