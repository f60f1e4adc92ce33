import { stringify } from "csv-stringify/sync";
import pMap from "p-map";
import { Pending } from "../../../../shared/define/functions.js";
import { PermanentError } from "../../../../shared/errors/index.js";
import { join } from "../../../../shared/locations/index.js";
import { once } from "../../../../shared/runs/once.js";
import { type DatasetImage, labelAt } from "../../dataset/dataset.js";
import type { Keyed } from "./places.js";
import { tryOf } from "./tries.js";

/** No copy is started after this, so that the step ends inside its time limit. The next call goes on. */
const COPY_FOR_MS = 1_200_000;

export const importFile = ({ folder }: Keyed): string => join(folder, "import.csv");
export const copyOf = ({ folder }: Keyed, { sha256 }: DatasetImage): string => join(folder, "images", `${sha256}.jpg`);

/** Returns the name of Vertex AI's dataset, once it exists and the files for its import are in place. */
export async function createDataset(training: Keyed): Promise<string | Pending> {
  const { run, vertex, displayName } = training;
  if (!(await copyImages(training))) return new Pending();

  const { key, folder, fail } = await tryOf(training, "dataset");
  const made = await once(run.context, folder, {
    find: () => vertex.findDataset(key).then((name) => (name ? { name } : undefined)),
    create: () => vertex.createDataset({ key, displayName }).then((it) => ({ name: it.resource, operation: it.name })),
  });
  if (made instanceof Pending) return made;
  const operation = made.operation ? await vertex.operation(made.operation) : undefined;
  if (operation && !operation.done) return new Pending();
  if (!operation?.error && (await vertex.countImages(made.name)) !== undefined) return made.name;
  const problem = operation?.error ? `could not be created: ${operation.error}` : "has been deleted";
  return fail(
    new PermanentError("automl-dataset", `The Vertex AI dataset ${made.name} ${problem}`, {
      fix: "Run the same request again, which makes a new one.",
    }),
  );
}

/**
 * A Vertex AI dataset only points at its images. Staged ones move at the commit, and the destination's are replaced
 * by later runs and may be in another region, so it gets copies that stay. The import file says that all are there.
 */
async function copyImages(training: Keyed): Promise<boolean> {
  const { run, dataset, images, folder } = training;
  const { objects, clock } = run.context;
  if (await objects.stat(importFile(training))) return true;

  const present = new Set<string>();
  for await (const { uri } of objects.list(join(folder, "images"))) present.add(uri);
  const endMs = clock.nowMs() + COPY_FOR_MS;
  const copy = async (image: DatasetImage): Promise<boolean> => {
    if (present.has(copyOf(training, image))) return true;
    if (clock.nowMs() > endMs) return false;
    await objects.copy(image.at, copyOf(training, image));
    return true;
  };
  if ((await pMap(images, copy, { concurrency: 32 })).includes(false)) return false;

  const rows = images.map((image) => [image.use, copyOf(training, image), labelAt(dataset, image.label).name]);
  await objects.write(importFile(training), stringify(rows));
  return true;
}
