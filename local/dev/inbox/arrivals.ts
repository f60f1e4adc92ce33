/** In a bucket, an object appears whole and is announced. This works out when a file in a folder has done the same. */
import pMap from "p-map";
import { z } from "zod";
import { REQUEST_FILE } from "../../../functions/runs/drops.js";
import { DATA_FOLDER } from "../../../functions/runs/on-upload.js";
import type { Upload } from "../../../shared/define/functions.js";
import { join, parent, within } from "../../../shared/locations/index.js";
import type { ObjectInfo, Objects } from "../../../shared/ports/objects.js";
import { StoredFormat } from "../../../shared/stored/index.js";
import { isClutter } from "../../../shared/tables/index.js";
import { openForWriting } from "./writers.js";

/** How long a file must stay as it is. */
export const STILL_MS = 1500;
const RETRY_MS = 30_000;
const UPLOADS_AT_ONCE = 16;

/** What browsers and copying programs call a file until it is whole. The last is rsync's. */
const UNFINISHED =
  /\.(crdownload|part|partial|filepart|download|tmp|swp)(\/|$)|_\.gstmp$|~$|(^|\/)\.[^/]+\.[a-z\d]{6}$/i;

const ledgers = new StoredFormat("inbox ledger", 1, z.object({ handled: z.array(z.tuple([z.string(), z.string()])) }));

/** Unlike its generation, this outlasts a change of a file's owner, tags or permissions. */
const versionOf = ({ size, updatedMs }: ObjectInfo): string => `${size}@${updatedMs}`;

export interface ArrivalsParts {
  objects: Objects;
  inbox: string;
  /** Where the versions that have been delivered are recorded. */
  ledger: string;
  deliver(upload: Upload): Promise<unknown>;
  onProblem(error: unknown): void;
}

export class Arrivals {
  /** The files that have stopped changing, but are waited for because a program has them open for writing. */
  heldOpen: string[] = [];
  private handled = new Map<string, string>();
  private isSaved = true;
  /** Files that have changed and are not yet delivered, and when each will have been still for long enough. */
  private readonly pending = new Map<string, { generation?: string; dueMs: number }>();

  constructor(private readonly parts: ArrivalsParts) {}

  get count(): number {
    return this.pending.size;
  }

  isArriving(uri: string): boolean {
    return this.pending.has(uri);
  }

  async load(): Promise<void> {
    this.handled = new Map((await ledgers.find(this.parts.objects, this.parts.ledger))?.handled);
  }

  /** Notes that a file may have come, changed or gone. */
  touch(uri: string): void {
    const path = within(this.parts.inbox, uri);
    if (path && (!isClutter(path) || UNFINISHED.test(path)) && !this.pending.has(uri))
      this.pending.set(uri, { dueMs: 0 });
  }

  /** Finds the changes that nothing reported, such as those made while the server was down. */
  async scan(): Promise<void> {
    const { objects, inbox } = this.parts;
    const gone = new Set(this.handled.keys());
    for await (const info of objects.list(inbox, { skipFolder: (uri) => isClutter(within(inbox, uri) ?? "") })) {
      gone.delete(info.uri);
      if (this.handled.get(info.uri) !== versionOf(info)) this.touch(info.uri);
    }
    for (const uri of gone) this.touch(uri);
  }

  async deliverReady(nowMs: number, signal?: AbortSignal): Promise<void> {
    const { objects, ledger, deliver, onProblem } = this.parts;
    const deliverOne = async (info: ObjectInfo): Promise<void> => {
      if (signal?.aborted) return;
      try {
        await deliver(info);
        this.handled.set(info.uri, versionOf(info));
        this.isSaved = false;
        // It stays pending until the next look, which finds out whether it has changed meanwhile.
      } catch (error) {
        onProblem(error);
        this.pending.set(info.uri, { generation: info.generation, dueMs: nowMs + RETRY_MS });
      }
    };
    // Photos go before the catalog above them, which then finds their window open and starts no run of its own.
    const depthOf = ({ uri }: ObjectInfo): number => uri.split("/").length;
    const ready = await this.findReady(nowMs);
    for (const depth of [...new Set(ready.map(depthOf))].sort((a, b) => b - a)) {
      const level = ready.filter((info) => depthOf(info) === depth);
      await pMap(level, deliverOne, { concurrency: UPLOADS_AT_ONCE });
    }
    if (this.isSaved) return;
    await ledgers.write(objects, ledger, { handled: [...this.handled] });
    this.isSaved = true;
  }

  private async findReady(nowMs: number): Promise<ObjectInfo[]> {
    const [still, moving]: [ObjectInfo[], string[]] = [[], []];
    for (const [uri, { generation, dueMs }] of this.pending) {
      const info = await this.parts.objects.stat(uri).catch(() => undefined);
      if (!info || this.handled.get(uri) === versionOf(info)) {
        this.pending.delete(uri);
        if (!info && this.handled.delete(uri)) this.isSaved = false;
      } else if (info.generation === generation && nowMs >= dueMs) {
        // An unfinished file holds its neighbours only while it grows: an editor keeps one open all day.
        if (UNFINISHED.test(within(this.parts.inbox, uri) ?? "")) {
          this.handled.set(uri, versionOf(info));
          this.pending.delete(uri);
        } else still.push(info);
      } else {
        if (info.generation !== generation)
          this.pending.set(uri, { generation: info.generation, dueMs: nowMs + STILL_MS });
        moving.push(uri);
      }
    }
    const awaits = (others: readonly string[]): ((info: ObjectInfo) => boolean) => {
      const busy = new Set(others.flatMap((uri) => this.placesAbove(uri)));
      return ({ uri }) => this.placesRead(uri).some((place) => busy.has(place));
    };
    const isBehindMoving = awaits(moving);
    this.heldOpen = still.every(isBehindMoving) ? [] : [...openForWriting(still.map(({ uri }) => uri))];
    const isBehindOpen = awaits(this.heldOpen);
    return still.filter((info) => !isBehindMoving(info) && !isBehindOpen(info));
  }

  private placesAbove(uri: string): string[] {
    return within(this.parts.inbox, uri) ? [uri, ...this.placesAbove(parent(uri))] : [uri];
  }

  /** A file waits while anything that its run is likely to read is still arriving. */
  private placesRead(uri: string): string[] {
    const { inbox } = this.parts;
    if (REQUEST_FILE.test(uri)) return [parent(uri), join(inbox, DATA_FOLDER)];
    return [join(inbox, ...(within(inbox, uri) ?? "").split("/").slice(0, 2))];
  }
}
