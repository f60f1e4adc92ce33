import { hostname } from "node:os";
import { z } from "zod";
import { InputError } from "../../shared/errors/index.js";
import { join } from "../../shared/locations/index.js";
import { ABSENT, type Objects } from "../../shared/ports/objects.js";
import { StoredFormat, unlessOvertaken } from "../../shared/stored/index.js";
import { isRunning, startMark } from "../adapters/processes.js";
import type { Home } from "../home.js";

const locks = new StoredFormat(
  "dev server lock",
  1,
  z.object({ url: z.string().optional(), host: z.string(), pid: z.int(), mark: z.string().optional() }),
);

export interface Lock {
  /** Notes the server's address, for whoever finds the lock taken. */
  serveAt(url: string): Promise<void>;
  release(): Promise<void>;
}

/** Two servers on one state folder would each start every upload and resume every run. */
export async function takeLock(objects: Objects, home: Home): Promise<Lock> {
  const location = join(home.dev, "server.json");
  const own = { host: hostname(), pid: process.pid, mark: startMark(process.pid) };
  for (;;) {
    const found = await locks.findVersioned(objects, location);
    if (found && found.value.host === own.host && isRunning(found.value.pid, found.value.mark)) {
      const { url, pid } = found.value;
      throw new InputError("already-running", `A dev server is already using ${home.folder} (process ${pid})`, {
        fix: `Use that one${url ? `, at ${url}` : ""}, or stop it, or set TRAINYARD_HOME to another folder.`,
      });
    }
    if (await unlessOvertaken(locks.write(objects, location, own, { ifGeneration: found?.generation ?? ABSENT })))
      break;
  }
  return {
    serveAt: (url) => locks.write(objects, location, { ...own, url }),
    release: () => objects.delete(location),
  };
}
