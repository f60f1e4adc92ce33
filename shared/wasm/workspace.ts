import { type Memory, webAssembly } from "./engine.js";

const PAGE = 65_536;
/** A cache line, so that no vector straddles two. */
const ALIGNMENT = 64;

export const MOST_PAGES = 65_536;
/** Just under the 4 GiB that WebAssembly addresses. */
export const MOST_BYTES = (MOST_PAGES - 2) * PAGE;

interface ArrayKind<T> {
  BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBuffer, byteOffset: number, length: number): T;
}

/**
 * A kernel's memory, handed out as zeroed typed arrays. An array's `byteOffset` is its address. The memory never
 * grows, so arrays stay valid, and a page costs nothing until it is touched. A spare page allows for alignment.
 */
export class Workspace {
  readonly memory: Memory;
  private used = ALIGNMENT;

  constructor(
    bytes: number,
    readonly shared = false,
  ) {
    if (bytes > MOST_BYTES) throw new RangeError(`WebAssembly cannot address ${bytes} bytes`);
    const pages = Math.ceil(bytes / PAGE) + 1;
    this.memory = new (webAssembly().Memory)({ initial: pages, maximum: pages, shared });
  }

  floats(length: number): Float32Array {
    return this.allocate(Float32Array, length);
  }

  integers(length: number): Uint32Array {
    return this.allocate(Uint32Array, length);
  }

  allocate<T>(Kind: ArrayKind<T>, length: number): T {
    const array = new Kind(this.memory.buffer, this.used, length);
    this.used += Math.ceil((length * Kind.BYTES_PER_ELEMENT) / ALIGNMENT) * ALIGNMENT;
    return array;
  }
}
