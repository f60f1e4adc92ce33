/** What is given in place of a TFRecord file, by its first bytes once it is inflated, read as Latin-1. */
const KINDS: ReadonlyArray<[start: string | RegExp, what: string]> = [
  ["\x1f\x8b", "compressed twice, so gunzip it once"],
  ["PK\x03\x04", "a zip archive, so unpack it"],
  [/^.{257}ustar/s, "a tar archive, so unpack it"],
  [/^(BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd)/, "compressed with bzip2, xz or zstd, so decompress it"],
  ["version http", "a Git LFS pointer, so run git lfs pull"],
  [/^(\xef\xbb\xbf)?[\t\r\n -~]{9}/, "text"],
];

/** What is wrong with a file whose very first header is not sound. */
export function describeStart(start: Buffer): string | undefined {
  const text = start.toString("latin1", 0, 262);
  const found = KINDS.find(([mark]) => (typeof mark === "string" ? text.startsWith(mark) : mark.test(text)));
  return found && `the file is ${found[1]}`;
}
