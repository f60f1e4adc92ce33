/**
 * libFLAC, as @wasm-audio-decoders/flac builds it. The package's own wrapper copies each frame's samples twice, which
 * doubles the cost of decoding, and it prints errors to the console. So this calls the layer beneath, as that wrapper
 * does. The package's version is pinned, and the FLAC tests fail if the layer changes.
 */
interface Cell<T = Uint32Array> {
  ptr: number;
  buf: T;
}

interface Core {
  _decoder: number;
  _channels: Cell;
  _bitsPerSample: Cell;
  _samplesDecoded: Cell;
  _outputBufferPtr: Cell;
  _outputBufferLen: Cell;
  _errorStringPtr: Cell;
  _stateStringPtr: Cell;
  _common: {
    allocateTypedArray(length: number, kind: Uint8ArrayConstructor, keep: false): Cell<Uint8Array>;
    wasm: {
      HEAP: ArrayBuffer;
      decode_frame(decoder: number, input: number, length: number): void;
      free(ptr: number): void;
    };
  };
}

export interface Block {
  bits: number;
  /** Each sample over the largest that its depth allows. They last until the next call. */
  channels: Float32Array[];
}

/** Gives undefined for a damaged frame, after which it must not be used again. */
export type FrameDecoder = (frame: Uint8Array) => Block | undefined;

/** `header` is a stream's marker and metadata, to which frames may leave their rate and depth. */
export async function openFrameDecoder(header: Uint8Array): Promise<FrameDecoder> {
  const wrapper = new (await import("@wasm-audio-decoders/flac")).FLACDecoder();
  await wrapper.ready;
  const core = (wrapper as unknown as { _decoder: Core })._decoder;
  const { wasm } = core._common;
  const value = (cell: Cell): number => cell.buf[0] ?? 0;
  const decode: FrameDecoder = (frame) => {
    wasm.free(value(core._outputBufferPtr));
    for (const cell of [core._outputBufferPtr, core._outputBufferLen, core._samplesDecoded]) cell.buf[0] = 0;
    // The decoder frees its input.
    const input = core._common.allocateTypedArray(frame.length, Uint8Array, false);
    input.buf.set(frame);
    try {
      wasm.decode_frame(core._decoder, input.ptr, frame.length);
    } catch {
      return undefined;
    }
    const [start, length] = [value(core._outputBufferPtr), value(core._samplesDecoded)];
    if (length === 0 || value(core._errorStringPtr) || value(core._stateStringPtr)) return undefined;
    const channels: Float32Array[] = [];
    while (channels.length < value(core._channels))
      channels.push(new Float32Array(wasm.HEAP, start + 4 * length * channels.length, length));
    return { bits: value(core._bitsPerSample), channels };
  };
  decode(header);
  return decode;
}
