import type { Context } from "../../shared/define/functions.js";
import type { Prepared } from "../../shared/define/pipeline.js";
import { InputError } from "../../shared/errors/index.js";
import { join } from "../../shared/locations/index.js";
import { mustBeUsableFolder } from "../../shared/runs/places.js";
import { FILES } from "./files.js";
import type { EmbeddingsRequest } from "./request.js";
import { openNames } from "./sources/names.js";
import { openSource } from "./sources/open.js";
import { factoriserOf } from "./training/bqml.js";

export async function prepare(
  request: EmbeddingsRequest,
  context: Context<"warehouse">,
): Promise<Prepared<EmbeddingsRequest>> {
  const { out, method, itemNames, nameColumn } = request;
  if (method === "bqml") factoriserOf(context.warehouse);
  const overwritten = Object.values(FILES).find((name) => [request.source, itemNames].includes(join(out, name)));
  if (overwritten) {
    throw new InputError(
      "output-overlaps-source",
      `The run would write over its own input, ${join(out, overwritten)}`,
      {
        fix: "Give --out a folder of its own.",
      },
    );
  }
  await mustBeUsableFolder(context.objects, out, "--out");
  const { version, itemColumn } = await openSource(request, context);
  const names = itemNames ? await openNames(itemNames, { nameColumn, itemColumn }, context) : undefined;
  return { request, fingerprint: [version, names?.version ?? null] };
}
