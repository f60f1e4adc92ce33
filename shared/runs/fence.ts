/** An attempt can stall, and go on long after its run has ended. This keeps it out of the destination. */
import type { Context } from "../define/functions.js";
import { within } from "../locations/index.js";
import type { Objects } from "../ports/objects.js";
import { mustHoldLease } from "./lease.js";
import type { RunRecord } from "./record.js";

/** A commit moves files by the thousand, so for moves one look at the lease serves this long. */
const TRUSTED_MS = 1000;

/** Storage that puts nothing in the run's destination once the run's execution has lost the lease. */
export function fencedObjects(record: RunRecord, context: Context): Objects {
  const { objects, clock, settings } = context;
  let look = { atMs: Number.NEGATIVE_INFINITY, held: Promise.resolve() };

  function guard(uri: string, trustedMs = 0): Promise<void> {
    const { destination } = record;
    if (!destination || !within(destination, uri) || within(settings.scratch, uri)) return Promise.resolve();
    const nowMs = clock.nowMs();
    if (Math.abs(nowMs - look.atMs) >= trustedMs) look = { atMs: nowMs, held: mustHoldLease(record, context) };
    return look.held;
  }

  return {
    stat: (uri) => objects.stat(uri),
    read: (uri, range) => objects.read(uri, range),
    stream: (uri, range, room) => objects.stream(uri, range, room),
    list: (folder, options) => objects.list(folder, options),
    write: (uri, content, precondition) => guard(uri).then(() => objects.write(uri, content, precondition)),
    copy: (from, to) => guard(to).then(() => objects.copy(from, to)),
    move: (from, to, generation) => guard(to, TRUSTED_MS).then(() => objects.move(from, to, generation)),
    checkMoves: async (moves) => objects.checkMoves?.(moves),
    compose: (sources, to) => guard(to).then(() => objects.compose(sources, to)),
    // A delete in a destination names the generation that it saw, which is fence enough.
    delete: (uri, precondition) => objects.delete(uri, precondition),
    removeEmptyFolder: (folder) => objects.removeEmptyFolder(folder),
  };
}
