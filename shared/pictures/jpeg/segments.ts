export const MARKER = {
  baseline: 0xc0,
  extended: 0xc1,
  progressive: 0xc2,
  huffmanTables: 0xc4,
  end: 0xd9,
  scan: 0xda,
  restartInterval: 0xdd,
  profile: 0xe2,
  comment: 0xfe,
} as const;

export interface Segment {
  marker: number;
  /** What follows the marker and its length. */
  body: Buffer;
  /** For a scan, the compressed data after its header, restart markers included. Otherwise empty. */
  data: Buffer;
}

export interface Layout {
  segments: Segment[];
  /** Where the end marker starts, or undefined if the file has none. */
  endsAt: number | undefined;
}

export interface Frame {
  marker: number;
  precision: number;
  width: number;
  height: number;
  components: Array<{ id: number; across: number; down: number }>;
}

/** No encoder comes near this, and it bounds the memory that a file made of empty segments can take. */
const MAX_SEGMENTS = 20_000;
const NO_DATA = Buffer.alloc(0);

export function isRestart(marker: number): boolean {
  return marker >= 0xd0 && marker <= 0xd7;
}

/** Splits a JPEG at its markers, passing over stray bytes between segments as libjpeg does. */
export function readLayout(bytes: Buffer): Layout {
  const segments: Segment[] = [];
  let at = nextMarker(bytes, 2);
  while (at < bytes.length && segments.length < MAX_SEGMENTS) {
    const marker = bytes.readUInt8(at + 1);
    if (marker === MARKER.end) return { segments, endsAt: at };
    if (at + 4 > bytes.length) break;
    const bodyEnd = at + 2 + Math.max(2, bytes.readUInt16BE(at + 2));
    if (bodyEnd > bytes.length) break;
    const next = nextMarker(bytes, bodyEnd);
    const data = marker === MARKER.scan ? bytes.subarray(bodyEnd, next) : NO_DATA;
    segments.push({ marker, body: bytes.subarray(at + 4, bodyEnd), data });
    at = next;
  }
  return { segments, endsAt: undefined };
}

function nextMarker(bytes: Buffer, from: number): number {
  for (let at = bytes.indexOf(0xff, from); at !== -1; at = bytes.indexOf(0xff, at + 1)) {
    const marker = bytes[at + 1] ?? 0;
    if (marker !== 0 && marker !== 0xff && !isRestart(marker)) return at;
  }
  return bytes.length;
}

export function readFrame({ segments }: Layout): Frame | undefined {
  const header = segments.find(({ marker }) => marker >> 4 === 0xc && ![0xc4, 0xc8, 0xcc].includes(marker));
  const count = header?.body[5];
  if (!header || !count || header.body.length < 6 + 3 * count) return undefined;
  const { marker, body } = header;
  const components = Array.from({ length: count }, (_, index) => {
    const sampling = body.readUInt8(7 + 3 * index);
    return { id: body.readUInt8(6 + 3 * index), across: sampling >> 4, down: sampling & 15 };
  });
  return {
    marker,
    precision: body.readUInt8(0),
    height: body.readUInt16BE(1),
    width: body.readUInt16BE(3),
    components,
  };
}

/** A copy of a JPEG that starts with its JFIF header, with more segments after that header. */
export function insertSegments(jpeg: Buffer, segments: ReadonlyArray<Pick<Segment, "marker" | "body">>): Buffer {
  const at = jpeg[3] === 0xe0 ? 4 + jpeg.readUInt16BE(4) : 2;
  const added = segments.flatMap(({ marker, body }) => {
    const length = body.length + 2;
    return [Buffer.from([0xff, marker, length >> 8, length & 0xff]), body];
  });
  return Buffer.concat([jpeg.subarray(0, at), ...added, jpeg.subarray(at)]);
}
