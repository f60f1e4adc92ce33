export interface WavFormat {
  rate?: number;
  bits?: number;
  float?: boolean;
  extensible?: boolean;
}

export function tone(hz: number, rate: number, length: number, level = 0.5) {
  return Float64Array.from({ length }, (_, n) => level * Math.sin((2 * Math.PI * hz * n) / rate));
}

export function chunk(id: string, content: Uint8Array, size = content.length) {
  const head = Buffer.from(`${id}....`);
  head.writeUInt32LE(size, 4);
  return Buffer.concat([head, content]);
}

export function riff(chunks: Uint8Array[], id = "RIFF") {
  return chunk(id, Buffer.concat([Buffer.from("WAVE"), ...chunks]));
}

export function formatChunk(channels: number, { rate = 22_050, bits = 16, float, extensible }: WavFormat = {}) {
  const format = Buffer.alloc(extensible ? 40 : 16);
  format.writeUInt16LE(extensible ? 0xfffe : float ? 3 : 1, 0);
  format.writeUInt16LE(channels, 2);
  format.writeUInt32LE(rate, 4);
  format.writeUInt32LE((rate * channels * bits) / 8, 8);
  format.writeUInt16LE((channels * bits) / 8, 12);
  format.writeUInt16LE(bits, 14);
  if (extensible) format.writeUInt16LE(float ? 3 : 1, 24);
  return chunk("fmt ", format);
}

/** Full scale is 1. */
export function pcm(channels: ArrayLike<number>[], { bits = 16, float }: WavFormat = {}) {
  const width = bits / 8;
  const bytes = Buffer.alloc((channels[0]?.length ?? 0) * channels.length * width);
  for (let n = 0; n * width < bytes.length; n++) {
    const value = channels[n % channels.length]?.[Math.floor(n / channels.length)] ?? 0;
    const whole = Math.round(value * 2 ** (bits - 1));
    if (float && bits === 64) bytes.writeDoubleLE(value, n * width);
    else if (float) bytes.writeFloatLE(value, n * width);
    else if (bits === 8) bytes.writeUInt8(whole + 128, n);
    else bytes.writeIntLE(whole, n * width, width);
  }
  return bytes;
}

export function wavFile(channels: ArrayLike<number>[], format: WavFormat = {}) {
  return riff([formatChunk(channels.length, format), chunk("data", pcm(channels, format))]);
}
