import { pipeline, Readable } from "node:stream";
import { crc32, createInflateRaw } from "node:zlib";
import type { Entry, RandomAccessReader, ZipFile } from "yauzl";
import { InputError } from "../errors/index.js";
import type { ObjectInfo, ObjectReader } from "../ports/objects.js";
import { formatNumber } from "../text/index.js";
import { checkExpansion, damaged, MAX_ZIP_MEMBERS } from "./limits.js";
import type { ByteSource } from "./source.js";

export interface ZipMember extends ByteSource {
  /** Inside the archive, with forward slashes. It is only a name: nothing is ever written there. */
  path: string;
  size: number;
  /** The file's type and permissions as Unix gives them, or 0 if the archive was made elsewhere. */
  mode: number;
}

const BLOCK_BYTES = 256 * 1024;
const STORED = 0;
const DEFLATED = 8;
const UNIX_SYSTEMS = [3, 19];

/** Lists a zip's files by ranged reads. Nothing stays open, so there is nothing to close. */
export async function listZip(objects: ObjectReader, { uri, size }: ObjectInfo): Promise<ZipMember[]> {
  const { default: yauzl } = await import("yauzl");
  const members: ZipMember[] = [];
  try {
    const reader = new (class extends yauzl.RandomAccessReader {})();
    reader.read = blockReader(objects, uri);
    const options = { autoClose: false, decodeStrings: false };
    const zip = await yauzl.fromRandomAccessReaderPromise(reader, size, options);
    if (zip.entryCount > MAX_ZIP_MEMBERS) throw unpackFirst(uri, `holds over ${formatNumber(MAX_ZIP_MEMBERS)} files`);
    for await (const entry of zip.eachEntry()) {
      const path = yauzl.getFileNameLowLevel(entry.generalPurposeBitFlag, entry.fileNameRaw, entry.extraFields, false);
      if (path.endsWith("/")) continue;
      const name = `${path} in ${uri}`;
      const mode = UNIX_SYSTEMS.includes(entry.versionMadeBy >> 8) ? entry.externalFileAttributes >>> 16 : 0;
      const size = entry.uncompressedSize;
      members.push({ name, path, size, mode, bytes: () => unpack(objects, uri, zip, entry, name) });
    }
  } catch (error) {
    throw damaged(uri, error);
  }
  return members;
}

/** yauzl makes two tiny reads for each file that it lists, and in a bucket each would be a request. */
function blockReader(objects: ObjectReader, uri: string): RandomAccessReader["read"] {
  let block: { start: number; bytes: Buffer } = { start: 0, bytes: Buffer.alloc(0) };
  const read = async (start: number, length: number): Promise<Buffer> => {
    if (start < block.start || start + length > block.start + block.bytes.length) {
      block = { start, bytes: await objects.read(uri, { start, end: start + Math.max(length, BLOCK_BYTES) }) };
    }
    const bytes = block.bytes.subarray(start - block.start, start - block.start + length);
    if (bytes.length < length) throw new Error("unexpected end of file");
    return bytes;
  };
  return (target, offset, length, position, done) => {
    read(position, length).then((bytes) => {
      bytes.copy(target, offset);
      done(null);
    }, done);
  };
}

async function* unpack(
  objects: ObjectReader,
  uri: string,
  zip: ZipFile,
  entry: Entry,
  name: string,
): AsyncGenerator<Buffer> {
  if (entry.isEncrypted()) throw unpackFirst(name, "is protected by a password");
  if (entry.compressionMethod !== STORED && entry.compressionMethod !== DEFLATED) {
    throw unpackFirst(name, "is compressed by a method other than deflate");
  }
  checkExpansion(name, entry.compressedSize, entry.uncompressedSize);
  try {
    const { fileDataStart: start } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
    const packed = objects.stream(uri, { start, end: start + entry.compressedSize });
    let [size, checksum] = [0, 0];
    for await (const chunk of entry.compressionMethod === STORED ? packed : inflate(packed)) {
      size += chunk.length;
      if (size > entry.uncompressedSize) throw new Error("it is longer than the archive says");
      checksum = crc32(chunk, checksum);
      yield chunk;
    }
    if (checksum !== entry.crc32) throw new Error("its checksum is wrong");
  } catch (error) {
    throw damaged(name, error);
  }
}

function inflate(packed: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
  return pipeline(Readable.from(packed, { objectMode: false }), createInflateRaw({ chunkSize: 64 * 1024 }), () => {});
}

function unpackFirst(name: string, problem: string): InputError {
  return new InputError("unsupported-archive", `${name} ${problem}`, { fix: "Unzip it, and give the unzipped file." });
}
