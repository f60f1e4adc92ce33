import { sum } from "../../../../shared/collections/index.js";
import { InputError } from "../../../../shared/errors/index.js";
import { formatNumber } from "../../../../shared/text/index.js";
import { MAX_CLOUD_IMAGES, MAX_CLOUD_IMAGES_TIMES_CLASSES } from "../../limits.js";

export function refuseTooLargeForCloud(classSizes: readonly number[]): void {
  const images = sum(classSizes);
  const limit = Math.min(MAX_CLOUD_IMAGES, Math.floor(MAX_CLOUD_IMAGES_TIMES_CLASSES / classSizes.length));
  if (images <= limit) return;
  const each = Math.floor(limit / classSizes.length);
  const smaller =
    each > 0
      ? `Lower --max-images-per-class to ${formatNumber(each)}`
      : "Raise --min-images-per-class, for fewer classes";
  throw new InputError(
    "sample-too-large",
    `The sample would have ${formatNumber(images)} images. In the cloud, the embedded trainer takes at most ${formatNumber(limit)} in ${formatNumber(classSizes.length)} classes`,
    { fix: `${smaller}, use --trainer automl, or run the request on one machine.` },
  );
}
