import type { StandInOptions } from "../gatekeeper.js";
import { serveHttp } from "../http.js";

/** Cloud Logging's entries:list, for builds' logs alone. Its first page is empty, as a real one may be. */
export function startLogging(project: string, logOf: (id: string) => string[], { allows }: StandInOptions) {
  return serveHttp(({ method, url, headers, body }) => {
    if (method !== "POST" || url.pathname !== "/v2/entries:list") return { status: 404 };
    const caller = headers.authorization?.replace("Bearer ", "") ?? "anonymous";
    if (
      allows?.({ caller, permission: "logging.logEntries.list", resource: { kind: "project", name: project } }) ===
      false
    ) {
      return { status: 403, body: { error: { message: "Permission denied for all log views" } } };
    }
    const { resourceNames, filter, orderBy, pageSize, pageToken } = JSON.parse(body.toString());
    if (String(resourceNames) !== `projects/${project}`) return { status: 400 };
    if (!pageToken) return { status: 200, body: { nextPageToken: "more" } };
    const lines = logOf(/resource\.labels\.build_id="([^"]+)"/.exec(filter)?.[1] ?? "");
    const ordered = orderBy === "timestamp desc" ? lines.toReversed() : lines;
    return { status: 200, body: { entries: ordered.slice(0, pageSize).map((textPayload) => ({ textPayload })) } };
  });
}
