import { mkdir } from "node:fs/promises";
import { pipelines } from "../../functions/index.js";
import { DATA_FOLDER } from "../../functions/runs/on-upload.js";
import { InputError, messageOf } from "../../shared/errors/index.js";
import { hasScheme, join, within } from "../../shared/locations/index.js";
import type { ObjectReader } from "../../shared/ports/objects.js";
import { SETTINGS_FILE } from "../../shared/settings/schedules.js";
import { type Home, toLocation } from "../home.js";

/** The user's own folders. They lie outside the state folder, which is safe to delete. */
export interface Places {
  /** Where the others start, if they are relative. By default, the working folder. */
  cwd: string;
  inbox: string;
  output: string;
  settings: string;
}

export async function findPlaces(objects: ObjectReader, home: Home, given: Partial<Places>): Promise<Places> {
  const cwd = toLocation(given.cwd ?? ".");
  const inbox = toLocation(given.inbox ?? "trainyard-inbox", cwd);
  const output = toLocation(given.output ?? "trainyard-output", cwd);
  const settings = toLocation(given.settings ?? SETTINGS_FILE, cwd);
  const remote = [inbox, output, settings].find(hasScheme);
  if (remote) throw refusal(`${remote} is not on this machine`, "Give a path. A deployed stack watches a bucket.");
  for (const written of [output, home.folder]) {
    if (written !== inbox && !within(inbox, written)) continue;
    throw refusal(`${written} is in the inbox, where its files would start runs`, "Give --inbox a folder of its own.");
  }
  if (given.settings && !(await objects.stat(settings))) {
    throw refusal(`There is no file ${settings}`, `Leave out --settings to use ${SETTINGS_FILE}, if there is one.`);
  }
  return { cwd, inbox, output, settings };
}

/** The inbox shows by its folders what can be dropped in it. */
export async function makeFolders({ inbox, output }: Places): Promise<void> {
  const names = [DATA_FOLDER, ...pipelines.flatMap(({ name, onDrop }) => (onDrop ? name : []))];
  for (const folder of [output, ...names.map((name) => join(inbox, name))]) {
    await mkdir(folder, { recursive: true }).catch((cause: unknown) => {
      throw refusal(`${folder} cannot be made: ${messageOf(cause)}`, "Name folders that you may write to.");
    });
  }
}

function refusal(message: string, fix: string): InputError {
  return new InputError("bad-request", message, { fix });
}
