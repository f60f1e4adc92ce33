/** What carries one request to its host. */
import type { Readable } from "node:stream";
import type { Guard } from "../../http/guard.js";
import { openAgent, orAbort } from "../../http/transport.js";
import { isLoopback } from "../reference.js";

export interface Outgoing {
  method: string;
  url: URL;
  headers: Record<string, string>;
  body: Readable | undefined;
  signal: AbortSignal;
}

export interface Incoming {
  statusCode?: number;
  headers: Record<string, string | string[] | undefined>;
  body: Readable;
}

export type Carrier = (request: Outgoing) => Promise<Incoming>;

/** A connection that is silent for this long is given up, and made again. */
const SILENCE_MS = 120_000;

/** Loading undici takes longer than pushing a small layer, so it is kept for what needs it: a guard or a proxy. */
export function carrierFor(guard: Guard | undefined, env = process.env): Carrier {
  const hasProxy = ["HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"].some((name) => env[name]);
  let agent: ReturnType<typeof openAgent> | undefined;
  return async (request) => {
    const { url, signal, ...rest } = request;
    if (!guard && (!hasProxy || isLoopback(url.host))) return direct(request);
    agent ??= openAgent(guard, SILENCE_MS);
    // Without `reset`, undici closes the connection after a HEAD.
    const options = { ...rest, origin: url.origin, path: url.pathname + url.search, signal, reset: false };
    return orAbort((await agent).request(options), signal);
  };
}

async function direct({ method, url, headers, body, signal }: Outgoing): Promise<Incoming> {
  const { request } = await (url.protocol === "https:" ? import("node:https") : import("node:http"));
  return new Promise((resolve, reject) => {
    const sending = request(url, { method, headers, signal, timeout: SILENCE_MS, auth: null }, (reply) => {
      resolve({ statusCode: reply.statusCode, headers: reply.headers, body: reply });
      // A refusal may come before the body has gone, and the rest is then not worth sending.
      reply.on("close", () => sending.writableFinished || sending.destroy());
    });
    sending.on("error", reject).on("timeout", () => sending.destroy(new Error("it fell silent")));
    sending.on("close", () => body?.destroy());
    if (body) body.on("error", (error) => sending.destroy(error)).pipe(sending);
    else sending.end();
  });
}
