/** The requests topic, behind the REST call and the errors of Pub/Sub's own `publish`. */
import { Hono } from "hono";
import { z } from "zod";
import { InputError } from "../../../shared/errors/index.js";
import { TOPICS } from "../../../shared/settings/stack.js";
import { newMessageId, type Triggers } from "../triggers.js";
import { checked, jsonBody } from "./bodies.js";

const message = z
  .object({
    data: z
      .string()
      .regex(/^[\w+/\r\n-]*={0,2}\s*$/, "must be base64")
      .default(""),
    attributes: z.record(z.string(), z.string()).default({}),
  })
  .refine(({ data, attributes }) => data || Object.keys(attributes).length > 0, "must have data or an attribute");

const publishCall = z.object({ messages: z.array(message).min(1).max(1000) });

export function pubsubRoutes(triggers: Triggers): Hono {
  return new Hono().post("/v1/projects/:project/topics/:call{[^/]+:publish}", async (c) => {
    const topic = c.req.param("call").replace(/:publish$/, "");
    // A stack's name starts its topic's, so the call that reaches any stack works here.
    if (topic !== TOPICS.requests && !topic.endsWith(`-${TOPICS.requests}`)) {
      const problem = `Resource not found (resource=${topic}). Publish to trainyard-${TOPICS.requests}.`;
      return c.json({ error: { code: 404, message: problem, status: "NOT_FOUND" } }, 404);
    }
    let call: z.infer<typeof publishCall>;
    try {
      call = checked(publishCall, await jsonBody(c));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return c.json({ error: { code: 400, message: error.message, status: "INVALID_ARGUMENT" } }, 400);
    }
    const messageIds: string[] = [];
    for (const { data } of call.messages) {
      const id = newMessageId();
      await triggers.message(Buffer.from(data, "base64"), id);
      messageIds.push(id);
    }
    return c.json({ messageIds });
  });
}
