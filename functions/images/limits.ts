/** Different spellings of labels in one catalog. */
export const MAX_LABELS = 50_000;
/** A whole taxonomy, from kingdom to subspecies, takes about 200. */
export const MAX_LABEL_CHARS = 1_000;
/** For a path or a URL. A signed URL takes up to about 2,000. */
export const MAX_FILE_NAME_CHARS = 8_192;
/** Grouping and splitting hold the sample in memory, at about 2 kB an image. */
export const MAX_SAMPLE = 300_000;
/** For a Camtrap DP package's deployments, and again for its event-level observations, which are held in memory. */
export const MAX_CAMTRAP_ROWS = 2_000_000;

/** A file beyond this is no photograph, and classifying it could exhaust the memory. */
export const MAX_PREDICT_BYTES = 500_000_000;
/** Just under the most that protobuf, and so one ONNX file, can hold. */
export const MAX_MODEL_BYTES = 2_000_000_000;
/** Of the picture that a model takes. Usual ones take 224 to 1,024. */
export const MAX_MODEL_SIDE = 4_096;

// What fits into the cloud's train-model function. Its memory follows the images, and its time the images times the
// classes. Both leave room for a backbone with 2,048 features, and the second for a core of half the usual speed too.
export const MAX_CLOUD_IMAGES = 80_000;
export const MAX_CLOUD_IMAGES_TIMES_CLASSES = 60_000_000;
