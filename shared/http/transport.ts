import type { Dispatcher } from "undici";
import { hasCode, messageOf, PermanentError, type TrainyardError, TransientError } from "../errors/index.js";
import type { Guard } from "./guard.js";

export const MAX_REDIRECTS = 8;
export const REDIRECTS = [301, 302, 303, 307, 308];

/** With no `silenceMs`, only the caller's deadline bounds a slow reply. */
export async function openAgent(guard: Guard | undefined, silenceMs = 0): Promise<Dispatcher> {
  const options = { headersTimeout: silenceMs, bodyTimeout: silenceMs };
  // A proxy would look names up for itself, out of the guard's sight.
  if (guard) return (await import("./guard.js")).guardedAgent(guard, options);
  return new (await import("undici")).EnvHttpProxyAgent(options);
}

/** undici notices a signal only once it has connected. */
export function orAbort<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    signal.addEventListener("abort", abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

export function explainNetworkError(cause: unknown, host: string, missedDeadlineMs?: number): TrainyardError {
  const details = { fix: `Check the connection, and that ${host} is up.`, cause };
  if (missedDeadlineMs) {
    return new TransientError("timed-out", `${host} took more than ${missedDeadlineMs / 1000} s`, details);
  }
  const code = cause instanceof Error && "code" in cause ? String(cause.code) : "";
  if (/CERT|SELF_SIGNED|UNABLE_TO_VERIFY/.test(code)) {
    return new PermanentError("bad-certificate", `${host} has a certificate that cannot be trusted (${code})`, {
      fix: "If it is your organisation's own, name its authority's file in NODE_EXTRA_CA_CERTS.",
      cause,
    });
  }
  if (hasCode(cause, "ENOTFOUND", "EAI_AGAIN")) {
    return new TransientError("unreachable", `The name ${host} could not be looked up`, details);
  }
  if (hasCode(cause, "ECONNREFUSED", "EHOSTUNREACH", "ENETUNREACH", "ETIMEDOUT", "UND_ERR_CONNECT_TIMEOUT")) {
    return new TransientError("unreachable", `${host} could not be reached (${code})`, details);
  }
  return new TransientError("connection-lost", `The connection to ${host} broke (${messageOf(cause)})`, details);
}
