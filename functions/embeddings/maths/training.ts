import { availableParallelism } from "node:os";
import { InputError } from "../../../shared/errors/index.js";
import { openAls } from "./als.js";
import { readCheckpoint, writeCheckpoint } from "./checkpoint.js";
import { trainingCost } from "./cost.js";
import type { Fit, FitOptions } from "./fit.js";
import type { SparseRows } from "./sparse.js";
import { openSvd } from "./svd.js";
import type { Method, Training, TrainingOptions } from "./types.js";
import { BALANCED, PLAIN } from "./weighting.js";

const FITS: Record<Method, (matrix: SparseRows, options: FitOptions) => Promise<Fit>> = {
  "balanced-svd": (matrix, options) => openSvd(matrix, BALANCED, options),
  svd: (matrix, options) => openSvd(matrix, PLAIN, options),
  "pmi-als": openAls,
};

export async function openTraining(matrix: SparseRows, options: TrainingOptions): Promise<Training> {
  const { method, dimensions, seed, threads = availableParallelism(), resume, warmStart } = options;
  const { rows, columns, indexes } = matrix;
  const shape = `${method} for ${columns} items in ${dimensions} dimensions`;
  if (!trainingCost({ method, rows, columns, entries: indexes.length, dimensions }).addressable) {
    throw new InputError("too-large-to-train", `Training ${shape} needs more than the 4 GiB that it can address`, {
      fix: "Raise --min-item-frequency, lower --dimensions, or use --method bqml.",
    });
  }
  const fit = await FITS[method](matrix, { dimensions, seed, threads });
  if (warmStart && !resume) readCheckpoint(shape, warmStart, fit.floats);
  let state = resume ? readCheckpoint(shape, resume, fit.floats) : fit.begin(warmStart !== undefined);
  return {
    get done() {
      return state.steps >= state.of;
    },
    get progress() {
      return { steps: state.steps, of: state.of };
    },
    async step() {
      if (state.steps < state.of) state = await fit.step(state);
    },
    save: () => writeCheckpoint(shape, state, fit.floats),
    vectors() {
      if (state.steps < state.of) throw new Error("The training has not finished");
      return fit.vectors(state);
    },
    close: () => fit.close(),
  };
}
