import { groupBy } from "../../../../shared/collections/index.js";
import { SPLITS } from "../../../../shared/splits/index.js";
import { someOf } from "../../../../shared/text/index.js";
import type { Dataset, DatasetImage } from "../../dataset/dataset.js";
import { MIN_IMAGES_A_CLASS } from "./options.js";

/** Names the classes that AutoML could not train on, or is undefined if there are none. */
export function unfitClasses({ labels }: Dataset, images: readonly DatasetImage[]): string | undefined {
  const byLabel = groupBy(images, ({ label }) => label);
  const unfit = labels.flatMap(({ label }, index) => {
    const own = byLabel.get(index) ?? [];
    const missing = SPLITS.filter((split) => !own.some(({ use }) => use === split));
    if (missing.length > 0) return `${label} (no ${missing.join(" or ")} images)`;
    return own.length < MIN_IMAGES_A_CLASS ? `${label} (fewer than ${MIN_IMAGES_A_CLASS} images)` : [];
  });
  return unfit.length > 0 ? someOf(unfit) : undefined;
}
