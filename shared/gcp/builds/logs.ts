import { z } from "zod";
import { accessToken } from "../access-token.js";
import { type Connection, emulatorFor, projectOf } from "../connection.js";

const page = z.object({
  entries: z.array(z.object({ textPayload: z.string().default("") })).default([]),
  nextPageToken: z.string().optional(),
});

/** A page may be empty while the search goes on. */
const MAX_PAGES = 5;

/** The last lines of a build's log. One call does not earn Cloud Logging's client a place among the dependencies. */
export async function readLog(
  connection: Connection,
  build: { id: string; sinceMs: number },
  lines: number,
): Promise<string[]> {
  const project = projectOf(connection);
  const emulator = emulatorFor(connection, "logging");
  const url = `${emulator ? `http://${emulator.address}` : "https://logging.googleapis.com"}/v2/entries:list`;
  const filter = [
    `logName="projects/${project}/logs/cloudbuild"`,
    `resource.labels.build_id="${build.id}"`,
    `timestamp>="${new Date(build.sinceMs).toISOString()}"`,
  ].join(" AND ");
  const query = { resourceNames: [`projects/${project}`], filter, orderBy: "timestamp desc", pageSize: lines };
  const headers = { authorization: `Bearer ${await accessToken(connection)}`, "content-type": "application/json" };

  const newestFirst: string[] = [];
  let pageToken: string | undefined;
  for (let pages = 0; pages < MAX_PAGES; pages++) {
    const body = JSON.stringify({ ...query, pageToken });
    const reply = await fetch(url, {
      method: "POST",
      headers,
      body,
      redirect: "error",
      signal: AbortSignal.timeout(30_000),
    });
    if (!reply.ok) throw Object.assign(new Error(await reply.text()), { status: reply.status });
    const { entries, nextPageToken } = page.parse(await reply.json());
    newestFirst.push(...entries.map(({ textPayload }) => textPayload));
    pageToken = nextPageToken;
    if (!pageToken || newestFirst.length >= lines) break;
  }
  return newestFirst.slice(0, lines).reverse();
}
