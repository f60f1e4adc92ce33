import { insertSegments, type Layout, MARKER } from "./segments.js";

const PREFIX = "Trainyard converted: ";

/** Records in a JPEG why it was made, so that inspecting it again gives the same facts. */
export function withNote(jpeg: Buffer, note: string): Buffer {
  return insertSegments(jpeg, [{ marker: MARKER.comment, body: Buffer.from(PREFIX + note, "latin1") }]);
}

export function readNote({ segments }: Layout): string {
  const comments = segments.filter(({ marker }) => marker === MARKER.comment);
  const text = comments.map(({ body }) => body.toString("latin1")).find((comment) => comment.startsWith(PREFIX));
  const note = text?.slice(PREFIX.length) ?? "";
  // Anyone can write a comment, and this one ends up in reports.
  return /^\w[\w ,-]{0,200}$/.test(note) ? note : "";
}
