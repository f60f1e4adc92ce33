export { type Backbone, openBackbone } from "./backbone/open.js";
export { prepareBackbone } from "./backbone/prepare.js";
export { BUILT_IN_SAMPLE, BUILT_IN_SHAPE, learnBackbone } from "./built-in/learn.js";
export { type Classifier, exportClassifier, openClassifier } from "./classifier.js";
export type { Examples } from "./head/examples.js";
export { fitHead, type Head } from "./head/fit.js";
export { modelBytes } from "./model-file.js";
export type { PixelScale, Preprocessing } from "./preprocessing.js";

/** Part of cache keys. Raise it with any change to the features or the head that the same input gives. */
export const TRAINER_VERSION: number = 1;
