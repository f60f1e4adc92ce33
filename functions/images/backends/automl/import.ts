import { z } from "zod";
import { Pending } from "../../../../shared/define/functions.js";
import { PermanentError } from "../../../../shared/errors/index.js";
import { baseName, join } from "../../../../shared/locations/index.js";
import type { Operation } from "../../../../shared/ports/vertex.js";
import { madeAt, once } from "../../../../shared/runs/once.js";
import { StoredFormat } from "../../../../shared/stored/index.js";
import { counted, formatNumber, someOf } from "../../../../shared/text/index.js";
import { copyOf, importFile } from "./dataset.js";
import type { Keyed } from "./places.js";
import { unfitClasses } from "./splits.js";
import { tryOf } from "./tries.js";

/** With a larger share of the images missing, the model would not be the one that was asked for. */
const TOLERATED_LOSS = 0.05;

const imports = new StoredFormat("AutoML import", 1, z.object({ dataset: z.string(), warnings: z.array(z.string()) }));
const recordOf = ({ folder }: Keyed): string => join(folder, "imported.json");

export async function importWarnings(training: Keyed): Promise<string[]> {
  return (await imports.find(training.run.context.objects, recordOf(training)))?.warnings ?? [];
}

/** Importing again is safe, as Vertex AI merges images with the same bytes. */
export async function importImages(training: Keyed, dataset: string): Promise<null | Pending> {
  const { run, vertex } = training;
  const { context } = run;
  if ((await imports.find(context.objects, recordOf(training)))?.dataset === dataset) return null;

  const { folder, earlierFolders, fail } = await tryOf(training, `import-${baseName(dataset)}`);
  const operations = await vertex.operations(dataset);
  if (operations.some(({ done }) => !done)) return new Pending();
  const made = await once(context, folder, {
    async find() {
      const failed = await Promise.all(earlierFolders.map((earlier) => madeAt(context, earlier)));
      const ours = operations.find(({ name, isImport }) => isImport && !failed.some((one) => one?.name === name));
      return ours && { name: ours.name };
    },
    create: async () => ({ name: (await vertex.importImages(dataset, importFile(training))).name }),
  });
  if (made instanceof Pending) return made;
  const operation = await vertex.operation(made.name);
  if (operation && !operation.done) return new Pending();

  const { warnings, problem } = judge(training, operation, (await vertex.countImages(dataset)) ?? 0);
  if (problem) {
    const fix = `Check that the Vertex AI service agent can read ${training.folder}, and run the same request again. No training has been paid for.`;
    return fail(new PermanentError("automl-import", problem, { fix }));
  }
  await imports.write(context.objects, recordOf(training), { dataset, warnings });
  return null;
}

/** The count decides, because the list of failures is cut short. */
function judge(
  training: Keyed,
  operation: Operation | undefined,
  arrived: number,
): { warnings: string[]; problem?: string } {
  const { images, dataset } = training;
  const failures = operation?.partialFailures ?? [];
  if (operation?.error) {
    return {
      warnings: [],
      problem: ["Vertex AI's import failed:", operation.error, ...failures.slice(0, 1)].join(" "),
    };
  }
  const lost = Math.max(images.length - arrived, failures.length);
  if (lost === 0) return { warnings: [] };

  const named = images.filter(({ sha256 }) => failures.some((failure) => failure.includes(sha256)));
  const reasons = failures.map((failure) =>
    named.reduce((text, image) => text.replaceAll(copyOf(training, image), () => image.id), failure),
  );
  const why = reasons.length > 0 ? `: ${someOf(reasons, 3)}` : ", and gave no reason";
  const account = `Vertex AI left out ${formatNumber(lost)} of ${counted(images.length, "image")}${why}`;
  if (lost > images.length * TOLERATED_LOSS) return { warnings: [], problem: account };
  const unfit = unfitClasses(
    dataset,
    images.filter((image) => !named.includes(image)),
  );
  return { warnings: [`${account}.`], problem: unfit && `${account}. Without them it cannot train on ${unfit}` };
}
