/** TFRecord files, and the tf.train.Examples and tensors that they hold. */
export { loadNativeChecksum } from "./checksum.js";
export { type Compression, compressionOf } from "./compression.js";
export { type Damage, FrameCutter, type Position } from "./cutter.js";
export {
  decodeExample,
  decodeSequenceExample,
  type Feature,
  type Features,
  findFeature,
  type SequenceExample,
} from "./decode-example.js";
export { encodeExample, examplePieces, type FeatureInput } from "./encode-example.js";
export {
  FOOTER_BYTES,
  FRAMING_BYTES,
  frameEnds,
  frameRecord,
  frameSize,
  HEADER_BYTES,
  recordOf,
} from "./frame.js";
export { MAX_PRINTED_BYTES, MAX_RECORD_BYTES } from "./limits.js";
export { type BytesPreview, type FeaturePreview, previewRecord, type RecordPreview } from "./preview.js";
export { damagedRecord, describeDamage, type ReadOptions, readFrames, readRecords } from "./read.js";
export { decodeTensor, encodeTensor, type Tensor } from "./tensor.js";
