import type { UnpackLimits } from "../../shared/archives/index.js";

const MIB = 2 ** 20;

/** Of an archive or a bucket's folder. A function in the cloud holds its files in memory. */
export const SOURCE_LIMITS: UnpackLimits = { bytes: 256 * MIB, files: 50_000 };

/** The code that the compiler may read for a signature. Inferring types from dense tables takes 160 times its size. */
export const MAX_TYPED_BYTES = 5 * MIB;

/** The same for declaration files, which are mostly comments and have nothing to infer. */
export const MAX_DECLARED_BYTES = 48 * MIB;

/** The files that the bundler may read for main.mjs. */
export const MAX_BUNDLED_BYTES = 128 * MIB;

/** Past either of these, as where a type holds itself, any JSON passes. */
export const MAX_TYPE_DEPTH = 12;
export const MAX_TYPE_PARTS = 2000;

/** A default that takes more expressions than this to work out is left to the function. */
export const MAX_DEFAULT_PARTS = 10_000;
