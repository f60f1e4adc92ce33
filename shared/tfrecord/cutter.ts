import { maskedChecksum } from "./checksum.js";
import { FOOTER_BYTES, FRAMING_BYTES, frameSize, HEADER_BYTES, isSoundHeader } from "./frame.js";
import { MAX_RECORD_BYTES } from "./limits.js";
import { describeStart } from "./other-kinds.js";

/** A place in a file. Records count from 1, and offsets are in uncompressed bytes. */
export interface Position {
  record: number;
  offset: number;
}

export interface Damage extends Position {
  kind: "corrupt" | "truncated";
  detail: string;
}

/** Cuts uncompressed bytes into frames, checking both checksums. Past a damaged length, it looks for the next sound one. */
export class FrameCutter {
  /** Of the first byte that is neither given out nor passed over. */
  readonly position: Position;
  /** The declared size of a record that is over the limit. Cutting stops at its header. */
  oversize: number | undefined;
  /** Part of a header, or room for the awaited frame. Room takes no memory until it is filled. */
  private held: Buffer = Buffer.alloc(0);
  private heldBytes = 0;
  /** The size of the frame that is partly held, once its header is whole. */
  private awaited: number | undefined;
  private lost = false;

  /** Frames that start at `stop` or later are left alone. */
  constructor(
    from: Position = { record: 1, offset: 0 },
    private readonly stop = Number.POSITIVE_INFINITY,
    readonly maxRecordBytes = MAX_RECORD_BYTES,
  ) {
    this.position = { ...from };
  }

  get stopped(): boolean {
    return this.position.offset >= this.stop || this.oversize !== undefined;
  }

  /** What the chunk completes, in order. Frames are views of the chunk where they can be. */
  cut(chunk: Buffer): Array<Buffer | Damage> {
    const found: Array<Buffer | Damage> = [];
    let rest = chunk;
    if (this.awaited !== undefined) {
      const copied = chunk.copy(this.held, this.heldBytes);
      this.heldBytes += copied;
      if (this.heldBytes < this.awaited) return found;
      this.scan(this.held, found);
      rest = chunk.subarray(copied);
    }
    this.scan(this.heldBytes > 0 ? Buffer.concat([this.held, rest]) : rest, found);
    return found;
  }

  /** What is wrong with the bytes ending here, if anything. */
  end(): Damage | undefined {
    if (this.heldBytes === 0 || this.lost || this.stopped) return undefined;
    const detail =
      this.awaited === undefined
        ? "the file ends inside its header"
        : `the file ends after ${this.heldBytes} of its ${this.awaited} bytes`;
    return { ...this.position, kind: "truncated", detail };
  }

  private scan(bytes: Buffer, found: Array<Buffer | Damage>): void {
    const { position } = this;
    let at = 0;
    this.awaited = undefined;
    while (at + HEADER_BYTES <= bytes.length && position.offset < this.stop) {
      const size = frameSize(bytes, at);
      if (size === undefined) {
        if (!this.lost && isSoundHeader(bytes, at)) {
          this.oversize = Number(bytes.readBigUInt64LE(at));
          break;
        }
        if (!this.lost) {
          const detail = (position.offset === 0 && describeStart(bytes)) || "its length fails its checksum";
          found.push({ ...position, kind: "corrupt", detail });
          position.record++;
        }
        this.lost = true;
        at++;
        position.offset++;
        continue;
      }
      this.lost = false;
      if (size - FRAMING_BYTES > this.maxRecordBytes) {
        this.oversize = size - FRAMING_BYTES;
        break;
      }
      if (at + size > bytes.length) {
        this.awaited = size;
        break;
      }
      const footer = at + size - FOOTER_BYTES;
      if (maskedChecksum(bytes, at + HEADER_BYTES, footer) === bytes.readUInt32LE(footer)) {
        found.push(bytes.subarray(at, at + size));
      } else found.push({ ...position, kind: "corrupt", detail: "its data fails its checksum" });
      at += size;
      position.offset += size;
      position.record++;
    }
    this.heldBytes = bytes.length - at;
    this.held = bytes.subarray(at);
    if (this.awaited === undefined) return;
    this.held = Buffer.allocUnsafe(this.awaited);
    bytes.copy(this.held, 0, at);
  }
}
