/** HTTP as a registry needs it: any method, streamed bodies, and redirects that leave credentials behind. */
import { Readable } from "node:stream";
import { finished } from "node:stream/promises";
import { PermanentError, TrainyardError } from "../../errors/index.js";
import { explainNetworkError, MAX_REDIRECTS, REDIRECTS } from "../../http/transport.js";
import type { BlobContent } from "../../ports/containers.js";
import { MAX_REPLY_BYTES } from "../limits.js";
import { isLoopback } from "../reference.js";
import type { Carrier } from "./carriers.js";

export interface Message {
  method: "GET" | "HEAD" | "POST" | "PUT";
  url: URL;
  headers?: Record<string, string>;
  body?: BlobContent;
  /** The body holds a credential, and so follows no redirect to another host. */
  isSecret?: boolean;
}

export interface Reply {
  /** Where the answer came from, after redirects. */
  url: URL;
  status: number;
  header(name: string): string | undefined;
  /** Read it, or call `discard`. */
  chunks(): AsyncGenerator<Buffer>;
  discard(): Promise<void>;
}

/** `authorization` goes to `origin`, and to nowhere else. */
export interface Sender {
  origin: string;
  authorization?: string;
}

export class Wire {
  constructor(
    private readonly carry: Carrier,
    readonly signal: AbortSignal,
  ) {}

  async send(message: Message, sender: Sender): Promise<Reply> {
    let { url } = message;
    for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
      mustBeSafe(url, sender.origin);
      const reply = await this.sendOnce(
        { ...message, url },
        url.origin === sender.origin ? sender.authorization : undefined,
      );
      if (!REDIRECTS.includes(reply.status)) return reply;
      await reply.discard();
      url = locationOf(reply);
      if (message.isSecret && url.origin !== sender.origin)
        throw badRegistry(message.url.host, `sends a sign-in on to ${url.host}`);
    }
    throw badRegistry(message.url.host, `redirects more than ${MAX_REDIRECTS} times`);
  }

  private async sendOnce({ method, url, headers, body }: Message, authorization?: string): Promise<Reply> {
    const { signal } = this;
    const explain = (error: unknown): unknown => {
      if (signal.aborted) return signal.reason;
      return error instanceof TrainyardError ? error : explainNetworkError(error, url.host);
    };
    try {
      signal.throwIfAborted();
      const reply = await this.carry({
        method,
        url,
        headers: { "user-agent": "trainyard", ...headers, ...(authorization && { authorization }) },
        body: body && Readable.from(body(), { objectMode: false }),
        signal,
      });
      // An error that comes before the body is read still reaches its reader.
      reply.body.on("error", () => {});
      return {
        url,
        status: reply.statusCode ?? 0,
        header: (name) => reply.headers[name]?.toString(),
        async *chunks(): AsyncGenerator<Buffer> {
          try {
            yield* reply.body;
          } catch (error) {
            throw explain(error);
          }
        },
        discard: () => finished(reply.body.resume()).catch(() => {}),
      };
    } catch (error) {
      throw explain(error);
    }
  }
}

export function locationOf({ url, header }: Reply): URL {
  const location = header("location");
  if (location && URL.canParse(location, url.href)) return new URL(location, url);
  throw badRegistry(url.host, "gave no address to go on to");
}

/** Manifests, tokens and errors are small, and are read whole. */
export async function bytesOf(reply: Reply): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of reply.chunks()) {
    size += chunk.length;
    if (size > MAX_REPLY_BYTES)
      throw badRegistry(reply.url.host, `sent an answer that is too large, at over ${MAX_REPLY_BYTES / 2 ** 20} MiB`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export async function jsonOf(reply: Reply): Promise<unknown> {
  const text = (await bytesOf(reply)).toString();
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Only a registry on this machine may lead to plain HTTP, and only on this machine. */
export function mustBeSafe(url: URL, origin: string): void {
  const { host } = new URL(origin);
  if (url.protocol === "https:" || (url.protocol === "http:" && isLoopback(url.host) && isLoopback(host))) return;
  throw badRegistry(host, `points to ${`${url.protocol}//${url.host}`.slice(0, 300)}, which is not HTTPS`);
}

export function badRegistry(host: string, problem: string): PermanentError {
  return new PermanentError("bad-registry", `The registry ${host} ${problem}`, {
    fix: "Check the image's name, and the registry's own settings.",
  });
}
