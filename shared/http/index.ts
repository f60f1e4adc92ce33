import { unescape as unescapeLeniently } from "node:querystring";
import type { Dispatcher } from "undici";
import { PermanentError, TrainyardError } from "../errors/index.js";
import { isWebAddress } from "../locations/index.js";
import type { Http, HttpLimits, HttpResponse } from "../ports/http.js";
import { formatBytes } from "../text/index.js";
import type { Guard } from "./guard.js";
import { withoutSecrets } from "./secrets.js";
import { explainNetworkError, MAX_REDIRECTS, openAgent, orAbort, REDIRECTS } from "./transport.js";

export interface NetworkOptions {
  /** Ends every exchange under way, which then throws this signal's reason. */
  stop?: AbortSignal;
  /** Refuses addresses that are not public, with the code `forbidden-address`. */
  guard?: Guard;
}

/** The http port on the network. Without a guard, it honours HTTP_PROXY, HTTPS_PROXY and NO_PROXY. */
export class NetworkHttp implements Http {
  private readonly stop: AbortSignal | undefined;
  private readonly guard: Guard | undefined;
  private agent: Promise<Dispatcher> | undefined;

  constructor({ stop, guard }: NetworkOptions = {}) {
    this.stop = stop;
    this.guard = guard;
  }

  async get(url: string, limits: HttpLimits): Promise<HttpResponse> {
    this.agent ??= openAgent(this.guard);
    const agent = await this.agent;
    const deadline = AbortSignal.timeout(limits.deadlineMs);
    const signal = this.stop ? AbortSignal.any([deadline, this.stop]) : deadline;
    let address = parseAddress(url);
    try {
      for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
        const response = await orAbort(send(agent, address, limits.maxBytes, signal), signal);
        if (!REDIRECTS.includes(response.status) || !response.headers.location) return response;
        address = parseAddress(response.headers.location, address);
      }
      throw badAddress(url, `redirects more than ${MAX_REDIRECTS} times`);
    } catch (error) {
      this.stop?.throwIfAborted();
      if (error instanceof TrainyardError) throw error;
      throw explainNetworkError(error, address.host, deadline.aborted ? limits.deadlineMs : undefined);
    }
  }

  async close(): Promise<void> {
    await (await this.agent)?.destroy();
  }
}

async function send(agent: Dispatcher, address: URL, maxBytes: number, signal: AbortSignal): Promise<HttpResponse> {
  const reply = await agent.request({
    origin: address.origin,
    path: address.pathname + address.search,
    method: "GET",
    headers: { "user-agent": "trainyard", accept: "*/*", ...credentials(address) },
    signal,
  });
  const status = reply.statusCode;
  const headers = Object.fromEntries(Object.entries(reply.headers).map(([name, value]) => [name, String(value)]));
  if (status < 200 || status > 299) {
    await reply.body.dump();
    return { status, headers, body: Buffer.alloc(0) };
  }

  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of reply.body as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > maxBytes || Number(headers["content-length"]) > maxBytes) {
      throw new PermanentError("too-large", `The file is larger than ${formatBytes(maxBytes)}`, {
        fix: "Raise the size limit, if the file is really wanted.",
      });
    }
    chunks.push(chunk);
  }
  return { status, headers, body: Buffer.concat(chunks, size) };
}

function credentials({ username, password }: URL): Record<string, string> {
  if (!username) return {};
  // A password may hold a % that escapes nothing.
  const pair = unescapeLeniently(`${username}:${password}`);
  return { authorization: `Basic ${Buffer.from(pair).toString("base64")}` };
}

function parseAddress(url: string, base?: URL): URL {
  const address = URL.canParse(url, base?.href) ? new URL(url, base) : undefined;
  if (!address || !isWebAddress(address.href)) throw badAddress(url, "is not a web address");
  return address;
}

function badAddress(url: string, problem: string): PermanentError {
  return new PermanentError("bad-address", `${withoutSecrets(url)} ${problem}`, { fix: "Correct the address." });
}
