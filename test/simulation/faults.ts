/** What can go wrong, and where. */
export const FAULTS = {
  write: [
    "worker dies before a write",
    "worker dies after a write",
    "write refused",
    "write's reply lost",
    "conditional write sent twice",
    "worker pauses",
    "worker freezes",
    "execution and worker die",
    "execution dies under a frozen worker",
  ],
  read: ["read refused"],
  call: ["call answered 429", "call answered 503", "call's reply lost", "call delivered twice", "execution dies"],
  message: ["message lost", "message duplicated", "message delayed"],
  web: ["host answers 429", "host answers 503", "host's reply lost"],
  start: ["second execution"],
} as const;

export type Moment = keyof typeof FAULTS;
export type FaultName<M extends Moment = Moment> = (typeof FAULTS)[M][number];

/** One chance for a fault. */
export interface Site<M extends Moment = Moment> {
  moment: M;
  /** Which of the scenario's requests is under way. */
  request: number;
  /** The function, or the workflow. */
  actor: string;
  /** The same on every run of one plan, and different for each attempt. */
  invocation: string;
  operation: string;
  location: string;
}

export interface Fault<M extends Moment = Moment> {
  name: FaultName<M>;
  /** How long a pause or a delay lasts. */
  ms?: number;
  /** A frozen worker thaws after the first write by another that this accepts, or else when all the runs are over. */
  thawAfter?(write: Site): boolean;
}

export type Plan = (site: Site) => Fault | undefined;

/** Sites that differ only in ids, numbers or the name of one file among many are of one kind. */
export function kindOf({ actor, operation, location }: Site): string {
  const general = location
    .replace(/^gs:\//, "")
    .replace(/[0-9a-f][0-9a-f-]{11,}|\d+/g, "#")
    .replace(/^(\/output\/[^/]+\/(?!models)[^/]+)\/.*/, "$1/*");
  return `${actor} ${operation} ${general}`;
}
