import { Rejection, unsupported } from "./rejection.js";
import { readTiffTags, TIFF_TAG } from "./tiff-tags.js";

export type Format = "JPEG" | "PNG" | "WebP" | "GIF" | "TIFF" | "AVIF" | "BMP";

const RAW = ["a camera RAW picture", "Export it as a JPEG with the camera's software or a RAW developer."] as const;
const VIDEO = ["a video", "Save frames from it as JPEGs, for example with ffmpeg."] as const;
const HEIC = [
  "a HEIC picture",
  "Export it as a JPEG. On an iPhone, Settings > Camera > Formats > Most Compatible makes the camera write JPEGs.",
] as const;

/** The first match wins. Each pattern is tried on the file's first bytes, one character a byte. */
const SIGNS: ReadonlyArray<readonly [RegExp, Format | readonly [what: string, fix?: string]]> = [
  [/^\xff\xd8\xff/, "JPEG"],
  [/^\x89PNG\r\n/, "PNG"],
  [/^GIF8[79]a/, "GIF"],
  [/^RIFF.{4}WEBP/s, "WebP"],
  [/^BM.{12}[^\0]\0\0\0/s, "BMP"],
  [/^(II\*\0.{4}CR|IIR[OS]|MMOR|IIU\0|FUJIFILMCCD-RAW|FOVb|\0MRM|II.{4}HEAPCCDR|.{4}ftypcrx )/s, RAW],
  [/^(II[*+]\0|MM\0[*+])/, "TIFF"],
  [/^\0\0..ftyp(.{4}){0,8}avi[fs]/s, "AVIF"],
  [/^\0\0..ftyp(hei[cxms]|hev[cx]|mif1|msf1)/s, HEIC],
  [/^(\0\0..(ftyp(?!M4A)|moov|mdat|wide)|RIFF.{4}AVI |.E\xdf\xa3|0&\xb2u)/s, VIDEO],
  [/^(\xff\n|\0\0\0\fJXL )/, ["a JPEG XL picture"]],
  [/^(\xffO\xffQ|\0\0\0\fjP {2})/, ["a JPEG 2000 picture"]],
  [/^8BPS/, ["a Photoshop document"]],
  [/^P[1-7]\s+[#\dW]/, ["a Netpbm picture"]],
  [/^.{128}DICM/s, ["a DICOM picture"]],
  [/^%PDF-/, ["a PDF document"]],
];

/** Names the format from content alone. Only these formats ever reach a decoder, so SVG and PDF are never rendered. */
export function sniffFormat(bytes: Buffer): Format {
  if (bytes.length === 0) throw new Rejection("empty-file", "The file is empty", "Copy or download it again.");
  const head = bytes.toString("latin1", 0, 2048);
  const match = SIGNS.find(([pattern]) => pattern.test(head))?.[1];
  if (match === undefined) throw explainStranger(bytes);
  if (typeof match !== "string") throw unsupported(...match);
  if (match === "TIFF" && isRawTiff(bytes)) throw unsupported(...RAW);
  return match;
}

const SONY_RAW_COMPRESSION = 32767;

/** DNG, NEF and ARW files are TIFFs whose first picture is only a small preview, which must not pass for the photo. */
function isRawTiff(bytes: Buffer): boolean {
  const tags = readTiffTags(bytes);
  if (!tags) return false;
  const isPreview =
    tags.get(TIFF_TAG.subfileType) === 1 && tags.has(TIFF_TAG.make) && tags.has(TIFF_TAG.subDirectories);
  return isPreview || tags.has(TIFF_TAG.dngVersion) || tags.get(TIFF_TAG.compression) === SONY_RAW_COMPRESSION;
}

function explainStranger(bytes: Buffer): Rejection {
  const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? "utf16le" : "utf8";
  const text = bytes.toString(encoding, 0, 2048).trimStart();
  if (/^<.*?(?<=<)svg[\s>]/is.test(text) && !/<(!doctype )?html/i.test(text)) return unsupported("an SVG drawing");
  if (/^(<[a-z!?]|\{\s*["}]|\[\s*[{"\]])/i.test(text)) {
    const title = /(?:<title[^>]*>|<message>|"(?:message|error)"\s*:\s*")\s*([^<"\p{C}]{1,100})/iu.exec(text)?.[1];
    return new Rejection(
      "web-page",
      `The file is a web page or a server's message${title ? ` ("${title.trim()}")` : ""}, not a picture`,
      "Check that the address leads straight to the picture and needs no sign-in.",
    );
  }
  if (text.startsWith("version https://git-lfs")) {
    return new Rejection("not-an-image", "The file is a Git LFS pointer", "Run `git lfs pull` to get the picture.");
  }
  if (/^(\0+|\xff+)$/.test(bytes.toString("latin1", 0, 2048))) {
    return new Rejection(
      "not-an-image",
      "The file starts with blank bytes",
      "Check the memory card or disk it is from.",
    );
  }
  return new Rejection(
    "not-an-image",
    "The file is not in any known picture format",
    "Use JPEG, PNG, WebP, GIF, TIFF, AVIF or BMP.",
  );
}
