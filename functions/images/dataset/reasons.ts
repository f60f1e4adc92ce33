import { REJECTIONS } from "../../../shared/pictures/rejection.js";

/** Why a row is not in the dataset, as it completes "Left out 12 rows: ...". */
const REASONS: Record<string, string> = {
  "not-sampled": "the class already had enough",
  spare: "used only to measure the model",
  "class-too-small": "the class has too few images",
  "junk-label": "the label names no class",
  "excluded-label": "the label was excluded",
  "no-label": "there is no label",
  "no-file": "the row names no file",
  "repeated-row": "the same image and label are listed again",
  duplicate: "the file is an exact copy of another",
  "conflicting-labels": "the image has more than one label",
  "unknown-image": "the annotation's image is not in the catalog",
  "unknown-category": "the annotation's category is not in the catalog",
  "marked-corrupt": "the catalog marks the image as corrupt",
  "inside-zip": "the file is inside the package's zip",
  "shared-id": "two files have one id",
  "unsafe-name": "the name leads out of the base URL",
  "missing-file": "the file is not there",
  unreadable: "the file could not be read",
  "not-found": "the server has no such file",
  refused: "the server refused the request",
  "bad-address": "the address is not valid",
  "forbidden-address": "the address is not public",
  "bad-certificate": "the server's certificate cannot be trusted",
  "server-error": "the server kept failing",
  "rate-limited": "the server kept asking for a pause",
  "timed-out": "the download took too long",
  unreachable: "the server could not be reached",
  "connection-lost": "the connection kept breaking",
  "too-large": "the file is too large",
  ...REJECTIONS,
};

export function describeReason(reason: string): string {
  return REASONS[reason] ?? reason.replaceAll("-", " ");
}

export interface Drop {
  id: string;
  reason: string;
  detail: string;
}
