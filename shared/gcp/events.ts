/** What Pub/Sub pushes to our functions, as the Functions Framework hands it on. */
import { z } from "zod";
import type { Upload } from "../define/functions.js";

const pushed = z.object({ message: z.object({ data: z.string().nullish(), messageId: z.string() }) });

/** The framework wraps a push in a CloudEvent, unless its message has attributes alone. */
const delivery = z.union([z.object({ data: pushed }).transform(({ data }) => data), pushed]);

const storageObject = z.object({ bucket: z.string(), name: z.string(), generation: z.string() });

export function messageIn(event: unknown): { id: string; text: string; bytes: Buffer } {
  const { data, messageId } = delivery.parse(event).message;
  const bytes = Buffer.from(data ?? "", "base64");
  return { id: messageId, text: bytes.toString("utf8"), bytes };
}

/** A bucket's notification is a message whose data describes the object. */
export function uploadIn(event: unknown): Upload {
  const { bucket, name, generation } = storageObject.parse(JSON.parse(messageIn(event).text));
  return { uri: `gs://${bucket}/${name}`, generation };
}
