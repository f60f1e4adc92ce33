const MIB = 2 ** 20;

/** A context is hashed, and then copied or uploaded. One past these is most likely a data folder that was not ignored. */
export const CONTEXT_LIMITS = { bytes: 50 * 1024 * MIB, files: 1_000_000 };

/** Of a Dockerfile, an ignore file or a Docker configuration. */
export const MAX_TEXT_BYTES = MIB;

/** In one line of an ignore file. Matching takes time to the power of their number. */
export const MAX_IGNORE_STARS = 8;

/** Of a manifest, a token or an error. The distribution specification asks registries to take manifests of this size. */
export const MAX_REPLY_BYTES = 4 * MIB;

/** Of a base image's configuration. */
export const MAX_CONFIG_BYTES = 8 * MIB;
