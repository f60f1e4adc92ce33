/**
 * Vertex AI and Cloud Build take no request id, so nothing there stops a second job. A claim does: only its holder may
 * call. If the holder dies or gets no reply, others look for what it made, and call only once the claim has lapsed.
 */
import { randomUUID } from "node:crypto";
import { z } from "zod";
import { type Context, Pending } from "../define/functions.js";
import { ABSENT } from "../ports/objects.js";
import { wasRefused } from "../ports/vertex.js";
import { StoredFormat, unlessOvertaken } from "../stored/index.js";

/** A holder calls within a minute of its claim or not at all, and a call has a minute. The rest is for lists to catch up. */
const CALL_WITHIN_MS = 60_000;
export const CLAIM_LAPSES_MS = 600_000;

const made = z.object({ name: z.string(), operation: z.string().optional() });
export type Made = z.infer<typeof made>;

const claims = new StoredFormat("job claim", 1, z.object({ holder: z.string(), sinceMs: z.number() }));
const receipts = new StoredFormat("job receipt", 1, made);

export interface Making {
  /** Looks for what an earlier call made. */
  find?(): Promise<Made | undefined>;
  /** Runs under the claim, before the call. */
  reserve?(): Promise<void>;
  create(): Promise<Made>;
  /** Undoes `reserve`, when it is certain that nothing was made. */
  release?(): Promise<void>;
}

export function madeAt({ objects }: Context, folder: string): Promise<Made | undefined> {
  return receipts.find(objects, `${folder}/made.json`);
}

/** Makes one thing, however many attempts share `folder`. */
export async function once(context: Context, folder: string, making: Making): Promise<Made | Pending> {
  const { objects, clock } = context;
  const uri = `${folder}/claim.json`;
  const record = (thing: Made): Promise<Made> => receipts.create(objects, `${folder}/made.json`, thing);

  // The claim is judged before the search, so a search that follows a lapse has had the whole wait to succeed.
  const standing = await claims.findVersioned(objects, uri);
  const isHeld = standing && clock.nowMs() - standing.value.sinceMs < CLAIM_LAPSES_MS;
  const known = await madeAt(context, folder);
  if (known) return known;
  const found = await making.find?.();
  if (found) return record(found);
  if (isHeld) return new Pending();

  const claim = { holder: randomUUID(), sinceMs: clock.nowMs() };
  await unlessOvertaken(claims.write(objects, uri, claim, { ifGeneration: standing?.generation ?? ABSENT }));
  // Reading it back also catches a write that went through but was reported as overtaken by its own retry.
  const held = await claims.findVersioned(objects, uri);
  if (held?.value.holder !== claim.holder) return new Pending();
  const giveUp = (): Promise<boolean> =>
    unlessOvertaken(claims.write(objects, uri, { ...claim, sinceMs: 0 }, { ifGeneration: held.generation }));

  try {
    await making.reserve?.();
  } catch (error) {
    await giveUp();
    throw error;
  }
  if (clock.nowMs() - claim.sinceMs > CALL_WITHIN_MS) {
    await giveUp();
    return new Pending();
  }
  const created = await making.create().catch(async (error: unknown) => {
    if (wasRefused(error)) {
      await making.release?.();
      await giveUp();
    }
    throw error;
  });
  return record(created);
}
