import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createServer as createPlainServer, type RequestListener } from "node:http";
import { createServer } from "node:https";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { tempFolder } from "../support/folders.js";
import { LIMITS, listen, offlineHttp, serve } from "./http-fixture.js";

const guard = { allowedHosts: ["127.0.0.1"], lookup: async () => [] };

describe.each([
  ["without a guard", {}],
  ["with a guard that allows the host", { guard }],
])("the http port %s", (_, options) => {
  async function get(handler: RequestListener, path = "/", limits = LIMITS) {
    return offlineHttp(options).get((await serve(handler)).origin + path, limits);
  }

  test("returns the status, the headers in lower case and the body", async () => {
    const response = await get(({ url }, reply) => reply.writeHead(200, { "X-Asked": url }).end("hello"), "/a b?c=d#e");
    expect(response).toMatchObject({ status: 200, headers: { "x-asked": "/a%20b?c=d" }, body: Buffer.from("hello") });
  });

  test.each([404, 429, 503, 302])("returns a bare %i as an answer, with no body", async (status) => {
    const response = await get((_, reply) => reply.writeHead(status, { "retry-after": "7" }).end("x".repeat(5000)));
    expect(response).toMatchObject({ status, headers: { "retry-after": "7" }, body: Buffer.alloc(0) });
  });

  test.each([301, 302, 303, 307, 308])("follows a %i to a relative address", async (status) => {
    const handler: RequestListener = ({ url }, reply) =>
      url === "/a/b" ? reply.writeHead(status, { location: "c" }).end() : reply.end(url);
    expect(String((await get(handler, "/a/b")).body)).toBe("/a/c");
  });

  test("sends an address's password to that server, and not to the one it redirects to", async () => {
    const sent: unknown[] = [];
    const other = await serve(({ headers }, reply) => reply.end(String(sent.push(headers.authorization))));
    const first = await serve(({ headers }, reply) => {
      sent.push(headers.authorization);
      reply.writeHead(302, { location: other.origin }).end();
    });
    await offlineHttp(options).get(`http://me:p%40ss@127.0.0.1:${first.port}/`, LIMITS);
    expect(sent).toEqual([`Basic ${btoa("me:p@ss")}`, undefined]);
  });

  test("sends a password with a bare % as it is, and keeps it out of messages", async () => {
    let sent: unknown;
    const { port } = await serve(({ headers }, reply) => {
      sent = headers.authorization;
      reply.writeHead(302, { location: "/" }).end();
    });
    const getting = offlineHttp(options).get(`http://me:100%sure@127.0.0.1:${port}/?token=1`, LIMITS);
    await expect(getting).rejects.toThrow(`http://127.0.0.1:${port}/ redirects more than`);
    expect(sent).toBe(`Basic ${btoa("me:100%sure")}`);
  });

  test("takes a body of exactly the limit", async () => {
    expect((await get((_, reply) => reply.end("x".repeat(1000)))).body).toHaveLength(1000);
  });

  test.each<[string, string, string, RequestListener]>([
    ["a loop of redirects", "permanent", "bad-address", (_, reply) => reply.writeHead(302, { location: "/" }).end()],
    ["a redirect off the web", "permanent", "bad-address", (_, r) => r.writeHead(302, { location: "data:,a" }).end()],
    ["an endless body", "permanent", "too-large", (_, reply) => reply.write("x".repeat(1001))],
    ["a promise of too much", "permanent", "too-large", (_, r) => r.setHeader("content-length", 5000).write("x")],
    ["a hang-up", "transient", "connection-lost", (_, reply) => reply.destroy()],
    [
      "half a body",
      "transient",
      "connection-lost",
      (_, r) => r.setHeader("content-length", 9).write("x", () => r.destroy()),
    ],
  ])("fails on %s", async (_, kind, code, handler) => {
    await expect(get(handler)).rejects.toMatchObject({ kind, code });
  });

  test.each<[string, RequestListener]>([
    ["headers", () => {}],
    ["the rest of a body", (_, reply) => reply.write("x")],
  ])("gives up waiting for %s at the deadline", async (_, handler) => {
    const waiting = get(handler, "/", { ...LIMITS, deadlineMs: 100 });
    await expect(waiting).rejects.toMatchObject({ kind: "transient", code: "timed-out" });
  });

  test.each([
    ["not an address", "bad-address"],
    ["gs://bucket/a.jpg", "bad-address"],
    ["http://127.0.0.1:99999/", "bad-address"],
    ["http://unknown.invalid/", "unreachable"],
  ])("fails on %s with %s", async (url, code) => {
    await expect(offlineHttp(options).get(url, LIMITS)).rejects.toMatchObject({ code });
  });

  test("throws the stop signal's reason", async () => {
    const stop = new AbortController();
    const { origin } = await serve(() => stop.abort(new Error("Stopped by the user")));
    const http = offlineHttp({ ...options, stop: stop.signal });
    await expect(http.get(origin, LIMITS)).rejects.toThrow("Stopped by the user");
  });

  test("refuses a self-signed certificate", async ({ skip }) => {
    const file = join(tempFolder(), "pem");
    const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=127.0.0.1".split(" ");
    const made = spawnSync("openssl", [...request, "-keyout", `${file}.key`, "-out", file]);
    skip(made.error !== undefined, "openssl is not installed");
    const { port } = await listen(createServer({ key: readFileSync(`${file}.key`), cert: readFileSync(file) }));
    const fetching = offlineHttp(options).get(`https://127.0.0.1:${port}/`, LIMITS);
    await expect(fetching).rejects.toMatchObject({ kind: "permanent", code: "bad-certificate" });
  });
});

test.each([
  ["goes through HTTP_PROXY without a guard", {}, 1],
  ["ignores HTTP_PROXY with a guard", { guard }, 0],
])("the http port %s", async (_, options, connections) => {
  const site = await serve((_, reply) => reply.end("direct"));
  const refusing = createPlainServer((_, reply) => reply.writeHead(502).end());
  const proxy = await listen(refusing.on("connect", (_, socket) => socket.end("HTTP/1.1 502 Bad Gateway\r\n\r\n")));
  await offlineHttp(options, proxy.origin)
    .get(site.origin, LIMITS)
    .catch(() => {});
  expect([proxy.seen.connections, site.seen.connections]).toEqual([connections, 1 - connections]);
});
