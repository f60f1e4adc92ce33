/** Guards in the real source, each with the edit that removes it and the test file that must then fail. */
export interface Guard {
  name: string;
  file: string;
  from: string;
  to: string;
  /** The toy pipeline, unless another is named. */
  caughtBy?: string;
}

const PROCEDURE = "functions/runs/commit/procedure.ts";
const LEASE = "shared/runs/lease.ts";

export const GUARDS: readonly Guard[] = [
  {
    name: "A lease is taken by a conditional write",
    file: LEASE,
    from: "leases.write(objects, uri, next, { ifGeneration })",
    to: "leases.write(objects, uri, next)",
  },
  {
    name: "A lease is released by a conditional delete",
    file: LEASE,
    from: "objects.delete(uri, { ifGeneration: found.generation })",
    to: "objects.delete(uri)",
  },
  {
    name: "The old manifest goes before any file changes",
    file: PROCEDURE,
    from: "if (old && !(await",
    to: "if (false && !(await",
  },
  {
    name: "The new manifest comes last",
    file: PROCEDURE,
    from: "if (!(await moveIn(objects, inside))) return;",
    to: "await unlessMissing(objects.move(staged, manifestLocation(place))); $&",
  },
  {
    name: "The journal remembers the old files",
    file: PROCEDURE,
    from: "...(journal?.value.paths ?? []),",
    to: "",
  },
  {
    name: "A stale file is deleted by its generation",
    file: "functions/runs/commit/files.ts",
    from: "objects.delete(info.uri, { ifGeneration: info.generation })",
    to: "objects.delete(info.uri)",
  },
  {
    name: "A move takes only the generation that was seen",
    file: "functions/runs/commit/files.ts",
    from: "move.to, move.generation)",
    to: "move.to)",
  },
  {
    name: "The current version changes by a conditional write",
    file: "shared/registry/pointer.ts",
    from: "next, { ifGeneration })",
    to: "next)",
  },
  {
    name: "Publishing again finds the first version",
    file: "shared/registry/index.ts",
    from: "one?.key !== candidate.key",
    to: "true",
  },
  {
    name: "Each epoch has its own scratch",
    file: "shared/runs/record.ts",
    from: 'join(scratch, "runs", id, String(epoch))',
    to: 'join(scratch, "runs", id)',
  },
  {
    name: "A task's first receipt stands",
    file: "shared/runs/tasks.ts",
    from: "receipts.create(",
    to: "receipts.write(",
  },
  {
    name: "Lost messages are published again",
    file: "functions/runs/check-tasks.ts",
    from: "nowMs - quietSinceMs >= STALL_MS",
    to: "false",
  },
  {
    name: "A paid job is looked for before another is started",
    file: "shared/runs/once.ts",
    from: "if (found) return record(found);",
    to: "",
    caughtBy: "component",
  },
  {
    name: "Only a claim's holder starts a paid job",
    file: "shared/runs/once.ts",
    from: "if (held?.value.holder !== claim.holder) return new Pending();",
    to: "",
    caughtBy: "component",
  },
];
