import type { Context } from "../../../shared/define/functions.js";
import { sha256 } from "../../../shared/digest/index.js";
import { TrainyardError } from "../../../shared/errors/index.js";
import type { HttpLimits, HttpResponse } from "../../../shared/ports/http.js";
import type { Failure } from "./arrival.js";
import type { Pause, Pauses } from "./pauses.js";

/** How often a request is made, by the way that it fails. A time-out is slow to repeat, and a 429 is no fault. */
const TRIES: Record<string, number> = { "timed-out": 2, "rate-limited": 8 };
const USUAL_TRIES = 4;
const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 8_000;
/** A host that asks for a longer pause than this is not waited for: its images fail for now. */
const LONGEST_RETRY_AFTER_MS = 120_000;
/** After this many images in a row have failed all their tries, a host's others get one try each. */
const OUTAGE_AFTER = 8;

interface Host {
  notBeforeMs: number;
  failuresInARow: number;
  /** Set when further requests would be unwelcome, or would only use up the task's time. */
  closed?: Failure;
}

/** Fetches the images of one task, with backoff. What it learns of a host holds for all its requests to that host. */
export class Downloader {
  private readonly hosts = new Map<string, Promise<Host>>();

  constructor(
    private readonly limits: HttpLimits,
    private readonly context: Context<"http">,
    private readonly pauses: Pauses,
  ) {}

  /** Tries each address of one file until a server does not say "no such file". */
  async get(addresses: readonly string[]): Promise<Buffer | Failure> {
    let result: Buffer | Failure = { reason: "bad-address", detail: "There is no address", passing: false };
    for (const url of addresses) {
      result = await this.getPatiently(url);
      if (Buffer.isBuffer(result) || result.reason !== "not-found") break;
    }
    return result;
  }

  private async getPatiently(url: string): Promise<Buffer | Failure> {
    const { clock } = this.context;
    const name = URL.canParse(url) ? new URL(url).host : url;
    const known = this.hosts.get(name) ?? this.meet(name);
    this.hosts.set(name, known);
    const host = await known;

    for (let tries = 1; ; tries++) {
      while (!host.closed && host.notBeforeMs > clock.nowMs()) await clock.sleep(host.notBeforeMs - clock.nowMs());
      if (host.closed) return host.closed;
      const result = await this.getOnce(url, name, host);
      if (Buffer.isBuffer(result) || !result.passing) {
        host.failuresInARow = 0;
        return result;
      }
      if (tries >= (TRIES[result.reason] ?? USUAL_TRIES) || host.failuresInARow >= OUTAGE_AFTER) {
        const slowToFail = result.reason !== "server-error" && result.reason !== "connection-lost";
        if (++host.failuresInARow >= OUTAGE_AFTER && slowToFail) host.closed ??= result;
        return result;
      }
      // The spread comes from the address, so that requests which failed together do not return together.
      const spread = 1 + Number.parseInt(sha256(url).slice(0, 2), 16) / 512;
      await clock.sleep(Math.min(LONGEST_PAUSE_MS, FIRST_PAUSE_MS * 2 ** (tries - 1)) * spread);
    }
  }

  private async meet(name: string): Promise<Host> {
    const host: Host = { notBeforeMs: 0, failuresInARow: 0 };
    const pause = await this.pauses.find(name);
    if (pause) this.heed(pause, name, host);
    return host;
  }

  private heed({ untilMs, status }: Pause, name: string, host: Host): void {
    const leftMs = untilMs - this.context.clock.nowMs();
    host.notBeforeMs = Math.max(host.notBeforeMs, untilMs);
    if (leftMs <= LONGEST_RETRY_AFTER_MS) return;
    const detail = `${name} answered ${status}, and asks for a pause of ${Math.ceil(leftMs / 60_000)} minutes`;
    host.closed = { reason: reasonFor(status), detail, passing: true };
  }

  private async getOnce(url: string, name: string, host: Host): Promise<Buffer | Failure> {
    let response: HttpResponse;
    try {
      response = await this.context.http.get(url, this.limits);
    } catch (error) {
      if (!(error instanceof TrainyardError)) throw error;
      return { reason: error.code, detail: error.message, passing: error.kind === "transient" };
    }
    const { status, headers, body } = response;
    if (status >= 200 && status <= 299) return body;

    const detail = `${name} answered ${status} for ${new URL(url).pathname}`;
    if (status === 404 || status === 410) return { reason: "not-found", detail, passing: false };
    if (status < 500 && status !== 408 && status !== 429) return { reason: "refused", detail, passing: false };

    const nowMs = this.context.clock.nowMs();
    const pause = { status, untilMs: nowMs + retryAfterMs(headers["retry-after"], nowMs) };
    // Requests that were refused together name nearly the same moment, and one note of it is enough.
    const isNews = pause.untilMs >= Math.max(nowMs, host.notBeforeMs) + 1000;
    this.heed(pause, name, host);
    if (isNews) await this.pauses.note(name, pause);
    return host.closed ?? { reason: reasonFor(status), detail, passing: true };
  }
}

const reasonFor = (status: number): string => (status === 429 ? "rate-limited" : "server-error");

/** Retry-After holds either seconds or a date. */
function retryAfterMs(header: string | undefined, nowMs: number): number {
  if (!header) return 0;
  const ms = /^\s*[\d.]+\s*$/.test(header) ? Number(header) * 1000 : Date.parse(header) - nowMs;
  return Number.isFinite(ms) ? Math.max(0, ms) : 0;
}
