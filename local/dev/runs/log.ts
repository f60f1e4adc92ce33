import { z } from "zod";
import type { ObjectReader } from "../../../shared/ports/objects.js";
import type { LogEntry, LogView } from "../views.js";

const TAIL_BYTES = 256 * 1024;

const entry = z.looseObject({
  severity: z.enum(["DEBUG", "INFO", "WARNING", "ERROR"]).catch("INFO"),
  message: z.string(),
});

/** The end of a run's log. Its first and last lines may be cut short, and are then left out. */
export async function readLogTail(objects: ObjectReader, location: string): Promise<LogView> {
  const { size = 0 } = (await objects.stat(location)) ?? {};
  const start = Math.max(0, size - TAIL_BYTES);
  const text = size > 0 ? (await objects.read(location, { start, end: size })).toString() : "";
  return { entries: text.split("\n").flatMap(parseLine), cut: start > 0 };
}

function parseLine(line: string): LogEntry[] {
  try {
    return [entry.parse(JSON.parse(line))];
  } catch {
    return [];
  }
}
