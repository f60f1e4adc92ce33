import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import type { Hono } from "hono";
import { hasCode, InputError } from "../../../shared/errors/index.js";

export interface Listener {
  url: string;
  /** Calls that come before this wait for it. */
  answerWith(app: Hono): void;
  close(): Promise<void>;
}

export async function listen(port: number): Promise<Listener> {
  let answerWith: Listener["answerWith"] = () => {};
  const app = new Promise<Hono>((resolve) => {
    answerWith = resolve;
  });
  const answer = async (request: Request): Promise<Response> => (await app).fetch(request);
  const server = createServer(getRequestListener(answer, { overrideGlobalObjects: false }));
  await once(server.listen(port, "127.0.0.1"), "listening").catch((cause: unknown) => {
    if (!hasCode(cause, "EADDRINUSE", "EACCES")) throw cause;
    const why = hasCode(cause, "EACCES") ? "is not open to this user" : "is taken by another program";
    throw new InputError("port-taken", `Port ${port} ${why}`, {
      fix: "Choose another with --port, or any free one with --port 0.",
      cause,
    });
  });
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    answerWith,
    async close() {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
}
