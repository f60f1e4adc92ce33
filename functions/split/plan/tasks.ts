import type { Encoder } from "../encoders/encoder.js";

/** A task's rows are held whole, by the step that cuts them and by the worker. */
const MAX_TASK_CHARS = 4e6;
/** Its receipt lists each file. */
const MAX_TASK_FILES = 100;

/** Cuts one split's rows into tasks. A task is either some whole batches or a part of one, so that files come out full. */
export class TaskCutter {
  private lines: string[] = [];
  private bytes = 0;
  private chars = 0;
  /** How many rows the earlier tasks have. */
  private start = 0;

  constructor(
    private readonly limits: Encoder["task"],
    private readonly batchSize: number | undefined,
  ) {}

  /** Returns a task's lines when this row ends one. `bytes` is the size of the row's files. */
  add(line: string, bytes: number): string[] | undefined {
    const rows = this.lines.push(line);
    this.bytes += bytes;
    this.chars += line.length;
    const isFull = rows >= this.limits.rows || this.bytes >= this.limits.bytes || this.chars >= MAX_TASK_CHARS;
    const { batchSize, start } = this;
    if (batchSize === undefined) return isFull ? this.take() : undefined;
    const endsBatch = (start + rows) % batchSize === 0;
    const ends = endsBatch
      ? isFull || start % batchSize > 0 || rows >= batchSize * MAX_TASK_FILES
      : isFull && rows < batchSize;
    return ends ? this.take() : undefined;
  }

  /** The rows that no task has yet. */
  take(): string[] {
    const { lines } = this;
    [this.lines, this.bytes, this.chars] = [[], 0, 0];
    this.start += lines.length;
    return lines;
  }
}
