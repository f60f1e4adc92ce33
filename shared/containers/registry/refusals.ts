import { z } from "zod";
import { PermanentError, type TrainyardError, TransientError } from "../../errors/index.js";
import { jsonOf, type Reply } from "./wire.js";

const errors = z.object({ errors: z.array(z.object({ code: z.string().optional(), message: z.string().optional() })) });

/** The registry asked for a pause before the next try. */
export class RegistryBusy extends TransientError {
  retryAfterMs = 0;
}

export function isPassing(status: number): boolean {
  return [408, 429, 500, 502, 503, 504].includes(status);
}

/** Names only the host, never the address, which may be a signed one. `action` reads well after "Cannot". */
export async function refusal(reply: Reply, action: string, deniedFix = "Check the sign-in."): Promise<TrainyardError> {
  const { status, url } = reply;
  const [said] = errors.safeParse(await jsonOf(reply).catch(() => undefined)).data?.errors ?? [];
  const words = (said?.message ?? said?.code)?.replace(/\p{Cc}+/gu, " ").slice(0, 300);
  const message = `Cannot ${action}: ${url.host} answered ${status}${words ? ` (${words})` : ""}`;
  if (isPassing(status)) {
    const fix = status === 429 ? "Try again later, or sign in to the registry for a higher limit." : "Try again later.";
    const retryAfterMs = Number(reply.header("retry-after")) * 1000 || 0;
    return Object.assign(new RegistryBusy("registry-busy", message, { fix }), { retryAfterMs });
  }
  if (status === 401 || status === 403) return new PermanentError("registry-denied", message, { fix: deniedFix });
  return new PermanentError("registry-refused", message, {
    fix: "Check the image's name, that its repository exists, and that its tag may be moved.",
  });
}
