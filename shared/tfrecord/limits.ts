const MIB = 2 ** 20;

/** A record is held whole while it is checked. Protobuf itself stops at twice this. */
export const MAX_RECORD_BYTES = 1024 * MIB;

/** Of a record that is previewed in full. As JavaScript values, its numbers take some forty times its size. */
export const MAX_PRINTED_BYTES = 16 * MIB;
