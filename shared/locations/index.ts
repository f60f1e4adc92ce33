/** A location is an absolute path or a URI, always with forward slashes and never with a trailing one. */
import { posix } from "node:path";

const SCHEME = /^[a-z][a-z0-9+.-]+:\/\//i;

export function hasScheme(location: string): boolean {
  return SCHEME.test(location);
}

export function isWebAddress(location: string): boolean {
  return /^https?:\/\//i.test(location);
}

export function isAbsolute(location: string): boolean {
  return hasScheme(location) || location.startsWith("/") || /^[a-z]:\//i.test(location);
}

/** A drive, which ".." must not climb out of, or the first of a network share's two slashes, which must stay two. */
const WINDOWS_ROOT = /^(?:[a-z]:|\/)(?=\/)/i;

/** An absolute path that is in its normal form already, as most are. */
const PLAIN_PATH = /^(?:\/[^/.][^/]*|\/\.[^/.][^/]*)+$/;

export function join(base: string, ...parts: string[]): string {
  const plain = [base, ...parts].join("/");
  if (base !== "" && PLAIN_PATH.test(plain)) return plain;
  const root = (SCHEME.exec(base) ?? WINDOWS_ROOT.exec(base))?.[0] ?? "";
  return root + posix.join(base.slice(root.length), ...parts).replace(/(?<=.)\/$/, "");
}

/** `location` itself if it is absolute, and otherwise the place that it names from `folder`. */
export function resolve(folder: string, location: string): string {
  if (isWebAddress(location)) return location;
  return isAbsolute(location) ? join(location) : join(folder, location);
}

export function parent(location: string): string {
  return join(location, "..");
}

export function baseName(location: string): string {
  return posix.basename(location);
}

/** The lower-case extension with its dot, or an empty string. */
export function extension(location: string): string {
  return posix.extname(location).toLowerCase();
}

/** The path from `folder` down to `location`, or undefined if it is not inside. */
export function within(folder: string, location: string): string | undefined {
  const prefix = folder.endsWith("/") ? folder : `${folder}/`;
  return location.startsWith(prefix) ? location.slice(prefix.length) : undefined;
}
