import type { Context } from "../../shared/define/functions.js";
import type { Prepared } from "../../shared/define/pipeline.js";
import { digest } from "../../shared/digest/index.js";
import { InputError } from "../../shared/errors/index.js";
import { baseName, isAbsolute, join, parent, within } from "../../shared/locations/index.js";
import type { ObjectInfo, ObjectReader } from "../../shared/ports/objects.js";
import { mustBeUsableFolder } from "../../shared/runs/places.js";
import type { Settings } from "../../shared/settings/index.js";
import { DROPPED_NAME, INFO_NAME, isShardName, placeOf, REPORT_NAME } from "./files.js";
import { findInfos } from "./inputs/example-info.js";
import { expandAll, filesIn, identityOf, isFolder } from "./inputs/patterns.js";
import type { ShuffleRequest } from "./request.js";
import { isInfoFromRun } from "./side-files.js";

export interface Inputs {
  files: ObjectInfo[];
  infos: ObjectInfo[];
}

export async function findInputs(objects: ObjectReader, request: ShuffleRequest): Promise<Inputs> {
  const files = await expandAll(objects, request.inputPatternList);
  const place = placeOf(request);
  const found = await findInfos(objects, files);
  const standing = found.find(({ uri }) => uri === join(place.folder, INFO_NAME));
  const infos = found.filter((info) => info !== standing);
  // The output folder's side file is an input only if the user put it there. It then goes first, to be the one that is kept.
  if (standing && !(await isInfoFromRun(objects, place))) infos.unshift(standing);
  return { files, infos };
}

export async function prepare(
  given: ShuffleRequest,
  { objects, settings }: Context,
): Promise<Prepared<ShuffleRequest>> {
  const request = withPrefix(given, settings);
  await mustBeUsableFolder(objects, placeOf(request).folder, given.out ? "--out" : "--output-pattern-prefix");
  const inputs = await findInputs(objects, request);
  await refuseBadConfig(objects, request, inputs);
  await refuseOverlap(objects, request, inputs.files);
  const versions = [...inputs.files, ...inputs.infos].map(({ uri, size, generation }) => [uri, size, generation]);
  return { request, fingerprint: digest(versions) };
}

/** In the cloud every request has an `out`, which is only a default. */
function withPrefix({ out = "", ...request }: ShuffleRequest, { stack }: Settings): ShuffleRequest {
  const { outputPatternPrefix: prefix, givenPrefix } = request;
  if (!prefix) {
    return {
      outputDatasetConfigPbtxt: join(out, "examples.dataset_config.pbtxt"),
      outputDatasetName: baseName(out),
      ...request,
      outputPatternPrefix: join(out, "examples"),
      givenPrefix: join(out, "examples"),
    };
  }
  if (out && !stack) {
    throw new InputError("bad-request", "--out and --output-pattern-prefix both say where the shards go", {
      fix: "Leave one of them out.",
    });
  }
  // A path from the output bucket's folder would mean nothing to a training job.
  return { ...request, givenPrefix: givenPrefix && (!stack || isAbsolute(givenPrefix)) ? givenPrefix : prefix };
}

async function refuseOverlap(objects: ObjectReader, request: ShuffleRequest, files: ObjectInfo[]): Promise<void> {
  const place = placeOf(request);
  const present = await filesIn(objects, place.folder);
  const doomed = new Set(present.filter(({ uri }) => isShardName(place, baseName(uri))).map(identityOf));
  for (const file of files) {
    if (!doomed.has(identityOf(file))) continue;
    throw new InputError("output-overlaps-source", `The new shards would replace ${file.uri}, which is an input`, {
      fix: "Choose another --output-pattern-prefix. If an earlier run wrote that file, narrow the pattern to leave it out.",
    });
  }
}

async function refuseBadConfig(
  objects: ObjectReader,
  request: ShuffleRequest,
  { files, infos }: Inputs,
): Promise<void> {
  const { outputDatasetConfigPbtxt: config } = request;
  if (!config) return;
  await mustBeUsableFolder(objects, parent(config), "--output-dataset-config-pbtxt");
  const place = placeOf(request);
  const fix = "Give --output-dataset-config-pbtxt a file of its own, such as training.dataset_config.pbtxt.";
  const existing = await objects.stat(config);
  if (existing && [...files, ...infos].some((input) => identityOf(input) === identityOf(existing))) {
    throw new InputError("output-overlaps-source", `The dataset config would replace ${config}, which is an input`, {
      fix,
    });
  }
  const name = baseName(config);
  const taken = isShardName(place, name) || [INFO_NAME, REPORT_NAME, DROPPED_NAME].includes(name);
  const folder =
    config === place.folder || within(config, place.folder) !== undefined || (await isFolder(objects, config));
  if (folder || (taken && parent(config) === place.folder)) {
    throw new InputError("bad-request", `${config} is ${folder ? "a folder" : "where another of the results goes"}`, {
      fix,
    });
  }
}
