/** Image names, by the grammar that registries and Docker share. What passes holds no space, quote, `$` or leading dash. */
import { sha256 } from "../digest/index.js";
import { InputError } from "../errors/index.js";

export const DOCKER_HUB = "docker.io";

export interface Repository {
  /** A host, with its port if it has one. */
  registry: string;
  path: string;
}

export interface ImageReference extends Repository {
  tag?: string;
  digest?: string;
}

const LABEL = "[a-z0-9](?:[a-z0-9-]*[a-z0-9])?";
const HOST = new RegExp(`^(?:${LABEL}(?:\\.${LABEL})*|\\[[0-9a-f:]+\\])(?::\\d{1,5})?$`, "i");
const PATH_PART = /^[a-z0-9]+(?:(?:\.|__?|-+)[a-z0-9]+)*$/;
const TAG = /^\w[\w.-]{0,127}$/;
const MAX_NAME_LENGTH = 255;
const TOO_LONG = `with its registry, it is longer than ${MAX_NAME_LENGTH} characters`;
export const DIGEST = /^sha256:[0-9a-f]{64}$/;

export const NAME_FIX = "Write it as REGISTRY/NAME:TAG, such as registry.example.org/team/scorer:v1.";

/** `home` is where a name without a registry belongs: Docker Hub, unless given. */
export function parseReference(text: string, home?: Repository): ImageReference {
  const found = read(text, home);
  if (typeof found !== "string") return found;
  throw new InputError("bad-image-name", complaint(text, found), { fix: NAME_FIX });
}

/** What is wrong with a name, if anything. */
export function referenceProblem(text: string): string | undefined {
  const found = read(text);
  return typeof found === "string" ? complaint(text, found) : undefined;
}

function complaint(text: string, reason: string): string {
  return `${JSON.stringify(text.length > MAX_NAME_LENGTH ? `${text.slice(0, 60)}...` : text)} is not an image name: ${reason}`;
}

export function repositoryName({ registry, path }: Repository): string {
  return `${registry}/${path}`;
}

export function formatReference(image: ImageReference): string {
  return repositoryName(image) + (image.tag ? `:${image.tag}` : "") + (image.digest ? `@${image.digest}` : "");
}

/** What a registry calls the image, inside its repository. */
export function versionOf({ tag, digest }: ImageReference): string {
  return digest ?? tag ?? "latest";
}

export function digestOfBytes(bytes: Uint8Array): string {
  return `sha256:${sha256(bytes)}`;
}

export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?$/.test(host);
}

function read(text: string, home?: Repository): ImageReference | string {
  if (text.includes("://")) return "it starts with a scheme, as a web address does";
  const [, name = "", tag, digest] = /^([^@]*?)(?::([^:/@]*))?(?:@(.*))?$/s.exec(text) ?? [];
  if (name.length > MAX_NAME_LENGTH) return TOO_LONG;
  const parts = name.split("/");
  const host = parts.length > 1 && /[.:]|^localhost$/.test(parts[0] ?? "") ? parts.shift() : undefined;
  if (host !== undefined && !(HOST.test(host) && URL.canParse(`https://${host}`))) return "its registry is not a host";
  if (!parts.every((part) => PATH_PART.test(part))) {
    return "a name is lower-case letters and digits, joined by single dots, underscores, dashes or slashes";
  }
  if (tag !== undefined && !TAG.test(tag)) return "a tag is up to 128 letters, digits, dots, underscores and dashes";
  if (digest !== undefined && !DIGEST.test(digest)) return "a digest is sha256: and 64 hexadecimal digits";

  if (host === undefined && home) parts.unshift(home.path);
  const given = host ?? home?.registry ?? DOCKER_HUB;
  const registry = given.toLowerCase().replace(/^(index|registry-1)\.docker\.io$/, DOCKER_HUB);
  if (registry === DOCKER_HUB && parts.length === 1) parts.unshift("library");
  const image = { registry, path: parts.join("/"), tag, digest };
  // The whole name is what is stored, and read again.
  return repositoryName(image).length > MAX_NAME_LENGTH ? TOO_LONG : image;
}
