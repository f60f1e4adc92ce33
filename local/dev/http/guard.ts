/** Loopback keeps other machines out. This keeps out the other sites that are open in the user's browser. */
import type { MiddlewareHandler } from "hono";
import { InputError } from "../../../shared/errors/index.js";

/** Any port will do, as a tunnel may have its own. A site that points its name at loopback still sends that name. */
const LOOPBACK = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' blob:",
  "connect-src 'self'",
  "frame-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join("; ");

export const guard: MiddlewareHandler = async (c, next) => {
  c.header("Content-Security-Policy", POLICY);
  c.header("X-Content-Type-Options", "nosniff");
  c.header("Cross-Origin-Resource-Policy", "same-origin");
  c.header("Referrer-Policy", "same-origin");
  c.header("Cache-Control", "no-cache");

  const [host = "", origin, site] = ["host", "origin", "sec-fetch-site"].map((name) => c.req.header(name));
  if (!LOOPBACK.test(host)) throw forbidden(`This server does not answer to the name ${host}`);
  if (origin !== undefined && origin !== `http://${host}`) throw forbidden(`Calls from ${origin} are not allowed`);
  // A script, image or frame sends no Origin. Following a link is harmless: no GET changes anything.
  const isLink = c.req.method === "GET" && c.req.header("sec-fetch-dest") === "document";
  const isOwn = site === undefined || site === "same-origin" || site === "none";
  if (!isOwn && !isLink) throw forbidden("Calls from other sites are not allowed");
  await next();
};

function forbidden(message: string): InputError {
  return new InputError("forbidden", message, { fix: 'Use the address that "trainyard dev" printed.' });
}
