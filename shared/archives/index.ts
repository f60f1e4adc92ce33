export { FolderFiller, type UnpackLimits } from "./filler.js";
export { gunzipped } from "./gzip.js";
export { damaged } from "./limits.js";
export { type ByteSource, objectSource, readStart } from "./source.js";
export { isArchiveName, unpackArchive } from "./unpack.js";
export { listZip, type ZipMember } from "./zip.js";
