import { InputError } from "../errors/index.js";

/** Each reason in words, as they follow "left out:". */
export const REJECTIONS = {
  "empty-file": "the file is empty",
  "web-page": "the file is a web page",
  "not-an-image": "the file is not an image",
  truncated: "the file is cut short",
  corrupt: "the file is damaged",
  "too-many-pixels": "the image has too many pixels",
  "too-small": "the image is too small",
  "unsupported-format": "the image's format cannot be read",
};
export type RejectionReason = keyof typeof REJECTIONS;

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
