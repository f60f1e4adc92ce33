/** The dev server: the triggers, the endpoints and the page, on loopback. */
import { InputError } from "../../shared/errors/index.js";
import { FolderObjects } from "../adapters/folders/index.js";
import { Home, type HomeOptions } from "../home.js";
import { overviewOf } from "./http/api.js";
import { createApp } from "./http/app.js";
import { listen } from "./http/listen.js";
import { takeLock } from "./lock.js";
import { Endpoints } from "./models/endpoints.js";
import { findPlaces, makeFolders, type Places } from "./places.js";
import { readSettings } from "./settings.js";
import type { Overview } from "./views.js";
import { Yard, type YardOptions } from "./yard.js";

export interface DevOptions extends HomeOptions, Partial<Places>, YardOptions {
  /** 0 takes any free one. */
  port: number;
}

export interface DevServer {
  url: string;
  overview(): Overview;
  /** Stops the workers. The runs that were under way go on when a server next starts on this state folder. */
  close(): Promise<void>;
}

export async function startDev(options: DevOptions): Promise<DevServer> {
  const { port, quietSeconds } = options;
  mustBeWhole("--port", port, 0, 65_535);
  mustBeWhole("--quiet-seconds", quietSeconds ?? 1, 1, 86_400);
  const [home, objects] = [new Home(options), new FolderObjects()];
  const places = await findPlaces(objects, home, options);
  const { inbox, output } = places;
  const settings = await readSettings(objects, places.settings, { inbox, output, quietSeconds });

  const lock = await takeLock(objects, home);
  const yard = new Yard(home, places, settings, options);
  const endpoints = new Endpoints(yard);
  const parts: Array<{ close(): Promise<void> }> = [yard, endpoints];
  let closed: Promise<void> | undefined;
  const close = (): Promise<void> => {
    closed ??= Promise.allSettled(parts.map((part) => part.close())).then(lock.release);
    return closed;
  };
  try {
    // The port comes first, so that a taken one starts no run.
    const listener = await listen(port);
    parts.push(listener);
    await Promise.all([lock.serveAt(listener.url), home.hideFromGit(objects), makeFolders(places)]);
    await yard.start();
    listener.answerWith(createApp(yard, endpoints));
    return { url: listener.url, overview: () => overviewOf(yard), close };
  } catch (error) {
    await close();
    throw error;
  }
}

function mustBeWhole(flag: string, value: number, least: number, most: number): void {
  if (Number.isInteger(value) && value >= least && value <= most) return;
  throw new InputError("bad-request", `${flag} must be a whole number, from ${least} to ${most}`, {
    fix: "Leave it out to use the default.",
  });
}
