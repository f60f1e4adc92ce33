/** Moves and deletes that name the generation that was seen under the lease, so that a late one can do no harm. */
import pMap from "p-map";
import { hasCode } from "../../../shared/errors/index.js";
import { type Move, notFound, type ObjectInfo, type Objects } from "../../../shared/ports/objects.js";
import { unlessOvertaken } from "../../../shared/stored/index.js";

export interface WaitingMove extends Move {
  generation: string;
}

const PARALLEL = { concurrency: 16 };

/** The moves that are still to be made. Fails if a file is at neither end. */
export async function findWaiting(objects: Objects, moves: Move[]): Promise<WaitingMove[]> {
  const look = async ({ from, to, size }: Move): Promise<WaitingMove[]> => {
    const source = await objects.stat(from);
    if (source) return from === to ? [] : [{ from, to, size, generation: source.generation }];
    if ((await objects.stat(to))?.size !== size) throw notFound(from);
    return [];
  };
  return (await pMap(moves, look, PARALLEL)).flat();
}

/** Answers false if a source has been written again since it was seen, and so still waits. */
export async function moveIn(objects: Objects, moves: WaitingMove[]): Promise<boolean> {
  const make = async (move: WaitingMove): Promise<boolean> => {
    try {
      await objects.move(move.from, move.to, move.generation);
      return true;
    } catch (error) {
      if (!hasCode(error, "not-found")) throw error;
      const [again] = await findWaiting(objects, [move]);
      if (again?.generation === move.generation) throw error;
      return !again;
    }
  };
  return !(await pMap(moves, make, PARALLEL)).includes(false);
}

export async function findObjects(objects: Objects, locations: string[]): Promise<ObjectInfo[]> {
  const found = await pMap(locations, (location) => objects.stat(location), PARALLEL);
  return found.filter((info) => info !== undefined);
}

export async function deleteFound(objects: Objects, found: ObjectInfo[]): Promise<void> {
  await pMap(found, (info) => unlessOvertaken(objects.delete(info.uri, { ifGeneration: info.generation })), PARALLEL);
}
