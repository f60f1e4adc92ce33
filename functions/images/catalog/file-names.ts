import { unescape as unescapeLeniently } from "node:querystring";
import { extension, isWebAddress } from "../../../shared/locations/index.js";

const extensions = (names: string): Set<string> => new Set(names.split(/\s+/).map((name) => `.${name}`));

const IMAGES = extensions("jpg jpeg jpe jfif png gif webp bmp tif tiff heic heif avif");
const OTHER_FILES = extensions(
  `txt md rst log csv tsv json jsonl ndjson xml yaml yml toml ini cfg html htm pdf rtf doc docx ppt pptx xls xlsx ods
  parquet db sqlite ddb tdb xmp aae lnk url mp4 m4v mov avi mkv wmv mpg mpeg mts webm 3gp asf wav mp3 m4a flac ogg
  zip gz tgz tar bz2 xz 7z rar py ipynb r js sh bat exe dll npy npz pkl pt pth onnx h5 mat tfrecord`,
);

/** Up to where the path starts. A drive letter has a slash before it. */
const FILE_URL = /^file:(?:\/\/(?:localhost)?(?=\/))?(?:\/(?=[a-z]:)|(?=\/))/i;

export function hasImageExtension(file: string): boolean {
  return IMAGES.has(extension(file));
}

/** A file with no extension or an unknown one may still be an image, and is judged by its content later. */
export function isPlainlyNotImage(file: string): boolean {
  return OTHER_FILES.has(extension(file));
}

/** A catalog's file with forward slashes, and as a path if it was a file: URL. */
export function plainPath(file: string): string {
  if (isWebAddress(file)) return file;
  const path = file.includes("\\") ? file.replaceAll("\\", "/") : file;
  return FILE_URL.test(path) ? unescapeLeniently(path.replace(FILE_URL, "")) : path;
}

/** The split that a folder's name, or a cell, stands for: "Train" and "train_set" give "Train" and "train". */
export function splitWord(name: string): string | undefined {
  return /^(train(?:ing)?|val(?:id(?:ation)?)?|test(?:ing)?)(?:[ _-]?(?:set|data|images))?$/i.exec(name.trim())?.[1];
}
