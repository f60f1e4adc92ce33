import { InputError } from "../errors/index.js";

export type RejectionReason =
  | "empty-file"
  | "web-page"
  | "not-an-image"
  | "truncated"
  | "corrupt"
  | "too-many-pixels"
  | "too-small"
  | "unsupported-format";

/** Why some bytes cannot be used as a picture. The caller knows the file's name, and adds it. */
export class Rejection extends InputError {
  constructor(
    readonly reason: RejectionReason,
    message: string,
    fix: string,
    cause?: unknown,
  ) {
    super(reason, message, { fix, cause });
  }
}

const COPY_AGAIN = "Copy or download it again from the original.";

export function truncated(format: string): Rejection {
  return new Rejection("truncated", `The ${format} file ends before its picture does`, COPY_AGAIN);
}

export function corrupt(format: string, cause?: unknown): Rejection {
  return new Rejection("corrupt", `The ${format} file is damaged`, COPY_AGAIN, cause);
}

export function unsupported(what: string, fix = "Export it as an ordinary JPEG or PNG."): Rejection {
  return new Rejection("unsupported-format", `The file is ${what}, which Trainyard cannot read`, fix);
}
