import { defineHandler, type Handler } from "../../shared/define/functions.js";
import type { Dropped, Pipeline } from "../../shared/define/pipeline.js";
import { parseRequestText } from "../../shared/define/request-text.js";
import { digest } from "../../shared/digest/index.js";
import { InputError } from "../../shared/errors/index.js";
import { parent, within } from "../../shared/locations/index.js";
import { isClutter } from "../../shared/tables/index.js";
import { announceFailure } from "./announcements.js";
import { isOutranked, REQUEST_FILE, startDrop } from "./drops.js";
import { findWindow, openWindow } from "./quiet.js";
import { STARTS_RUNS, siteOf, startRun } from "./start-run.js";

/** Files under this folder of the inbox start nothing. They are there for requests to name. */
export const DATA_FOLDER = "data";

export function onUpload(pipelines: readonly Pipeline[]): Handler<"upload"> {
  return defineHandler({
    name: "on-upload",
    title: "Looking at an upload",
    trigger: "upload",
    memoryMiB: 512,
    timeoutSeconds: 120,
    ...STARTS_RUNS,

    async handle({ uri, generation }, context) {
      const { objects, log, settings } = context;
      const path = within(siteOf(settings).inbox, uri);
      const ignore = (reason: string): void => log.write({ severity: "DEBUG", message: `Ignored, as ${reason}`, uri });
      if (!path || path.endsWith("/") || isClutter(path)) return ignore("it is no file of the user's");
      // Events come in any order, and the newer version has an event of its own.
      if ((await objects.stat(uri))?.generation !== generation) return ignore("it has been replaced or deleted");

      if (REQUEST_FILE.test(path)) {
        const trigger = { origin: uri, folder: parent(uri), name: path.replace(REQUEST_FILE, "") };
        await startRun(pipelines, trigger, () => parseRequestText(objects, uri), context);
        return;
      }

      const [first = "", name = "", ...rest] = path.split("/");
      if (first === DATA_FOLDER && name) return ignore(`it is under ${DATA_FOLDER}/`);
      const pipeline = pipelines.find((one) => one.name === first);
      const dropped = (rest.length > 0 && pipeline?.onDrop?.(rest.join("/"))) || misplaced(path, pipelines);
      const drop = { pipeline: first, name };
      if ("ignore" in dropped) ignore(dropped.ignore);
      else if ("reject" in dropped)
        await announceFailure({ pipeline: pipeline?.name, origin: uri }, dropped.reject.toJSON(), context);
      else if (await isOutranked(dropped, drop, context)) ignore("it is part of the package beside it");
      else if (dropped.whenQuiet) await openWindow(drop, digest([uri, generation]), context);
      else if (await findWindow(drop, context)) ignore("its folder's run starts when the uploads stop");
      else await startDrop(pipelines, drop, dropped.source, context);
    },
  });
}

function misplaced(path: string, pipelines: readonly Pipeline[]): Dropped {
  const folders = pipelines.flatMap(({ name, onDrop }) => (onDrop ? `${name}/NAME/` : []));
  return {
    reject: new InputError("misplaced-file", `${path} is not in a folder that starts a run`, {
      fix: `Put it under ${folders.join(", ")}, or under ${DATA_FOLDER}/ if a request will name it. A request's own name must end in .run.yaml or .run.json.`,
    }),
  };
}
