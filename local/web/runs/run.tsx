import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import type { Overview, RunView } from "../../dev/views.js";
import { useAction, useLive } from "../api.js";
import { moment, nearby, startedBy, useNow } from "../format.js";
import { Badge, JsonLink } from "../parts/marks.js";
import { Awaited, Note, Problem } from "../parts/notices.js";
import { go, useTitle } from "../router.js";
import { isActive, took } from "./list.js";
import { Log } from "./log.js";
import { Report, Result } from "./result.js";
import { Steps } from "./steps.js";

export interface RunPageProps {
  id: string;
  tab: string | undefined;
  query: URLSearchParams;
  overview: Overview;
}

const FOUND = new Map([
  ["reused", "Nothing has changed since this run finished, so here is its result. With force: true it runs again."],
  ["joined", "The same request was already under way, as this run."],
]);

export function RunPage({ id, tab = "", query, overview }: RunPageProps): JSX.Element {
  const { data: run, error } = useLive<RunView>(`/api/runs/${id}`, 400);
  useTitle(run ? `${run.pipeline ?? "request"} ${run.status}` : "Run");
  // A request's address gives way to its run's, which lasts.
  useEffect(() => {
    if (run && run.id !== id) go(`/runs/${run.id}${run.found ? `?found=${run.found}` : ""}`, { replace: true });
  }, [run, id]);
  if (!run || run.id !== id) return <Awaited error={error} />;

  const report = run.files.find(({ name }) => name === "report")?.url;
  const tabs = [["", "Steps"], ...(report ? [["report", "Report"]] : []), ["log", "Log"], ["request", "Request"]];
  const shown = tabs.some(([name]) => name === tab) ? tab : "";
  const found = FOUND.get(query.get("found") ?? run.found ?? "");
  return (
    <>
      <Heading run={run} overview={overview} />
      {found && <Note>{found}</Note>}
      {run.status === "interrupted" && <Note>This run was stopped. Resume goes on from where it was.</Note>}
      {run.status === "cancelled" && <Note>This run was cancelled. Retry goes on from where it was.</Note>}
      {run.replacedBy && (
        <Note>
          Its files have since been replaced by those of <a href={`/runs/${run.replacedBy}`}>{run.replacedBy}</a>.
        </Note>
      )}
      {run.status !== "cancelled" && (
        <Problem error={run.error && { ...run.error, message: nearby(run.error.message, overview) }} />
      )}
      <nav class="tabs" aria-label="Parts of the run">
        {tabs.map(([name, title]) => (
          <a key={name} href={`/runs/${id}${name && `/${name}`}`} aria-current={name === shown ? "page" : undefined}>
            {title}
          </a>
        ))}
      </nav>
      {shown === "" && (
        <>
          <Steps run={run} overview={overview} />
          <Result run={run} overview={overview} />
        </>
      )}
      {shown === "report" && report && <Report url={report} />}
      {shown === "log" && <Log id={id} />}
      {shown === "request" && <pre class="panel">{run.requestText ?? "No request was made of it."}</pre>}
    </>
  );
}

function Heading({ run, overview }: { run: RunView; overview: Overview }): JSX.Element {
  const { id, status, destination } = run;
  const { busy, error, send } = useAction();
  const nowMs = useNow(isActive(run));
  const retry = async (): Promise<void> => {
    const again = await send<{ id: string }>(`/api/runs/${id}/retry`);
    if (again) go(`/runs/${again.id}`);
  };
  const facts = [
    ["Started by", startedBy(run.origin, overview)],
    ["Started", moment(run.started)],
    ["Took", took(run, nowMs)],
    ["Results", destination && nearby(destination, overview)],
  ];
  return (
    <>
      <div class="heading">
        <h1>
          {run.pipeline ?? "request"} <code>{id}</code>
        </h1>
        <span role="status">
          <Badge status={status} />
        </span>
        <JsonLink href={`/api/runs/${id}`} />
        {run.requestText && (
          <a class="button" href={`/new?from=${id}`}>
            Edit as new
          </a>
        )}
        {run.canCancel && (
          <button type="button" aria-disabled={busy} onClick={() => send(`/api/runs/${id}/cancel`)}>
            Cancel
          </button>
        )}
        {run.canRetry && (
          <button type="button" class="primary" aria-disabled={busy} onClick={retry}>
            {status === "interrupted" ? "Resume" : "Retry"}
          </button>
        )}
      </div>
      <dl class="facts">
        {facts.map(
          ([name, value]) =>
            value && (
              <div key={name}>
                <dt>{name}</dt>
                <dd>{value}</dd>
              </div>
            ),
        )}
      </dl>
      <Problem error={error} />
    </>
  );
}
