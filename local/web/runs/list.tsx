import type { JSX } from "preact";
import { counted, formatNumber } from "../../../shared/text/index.js";
import type { RunList as Listing, Overview, PipelineView, RunRow } from "../../dev/views.js";
import { useLive } from "../api.js";
import { count, duration, moment, nearby, startedBy, useNow } from "../format.js";
import { Badge, Bar, JsonLink } from "../parts/marks.js";
import { Awaited, Empty, Note } from "../parts/notices.js";
import { SearchBox } from "../parts/search-box.js";
import { Table } from "../parts/table.js";
import { go, useTitle, withQuery } from "../router.js";

const PAGE = 50;

export const isActive = ({ status }: RunRow): boolean => status === "running" || status === "waiting";

export function took(run: RunRow, nowMs: number): string {
  const endMs = run.ended ? Date.parse(run.ended) : isActive(run) && nowMs;
  return endMs && run.status !== "rejected" ? duration(endMs - Date.parse(run.started)) : "";
}

export function RunList({ query, overview }: { query: URLSearchParams; overview: Overview }): JSX.Element {
  useTitle("Runs");
  const path = `/api/runs?${query}`;
  const { data, error } = useLive<Listing>(path);
  const nowMs = useNow(data?.runs.some(isActive) ?? false);
  if (!data) return <Awaited error={error} />;
  const isEmpty = Object.keys(data.counts).length === 0;
  return (
    <>
      <div class="heading">
        <h1>Runs</h1>
        <JsonLink href={path} />
        <a class="button primary" href="/new">
          New run
        </a>
      </div>
      {overview.arriving > 0 && (
        <Note>
          {counted(overview.arriving, "file is", "files are")} arriving in the inbox.
          {overview.heldOpen[0] && ` A program still has ${nearby(overview.heldOpen[0], overview)} open for writing.`}
        </Note>
      )}
      {isEmpty ? <FirstSteps overview={overview} /> : <Filters query={query} counts={data.counts} />}
      {!isEmpty && data.runs.length === 0 && (
        <Empty title="No run matches">
          <a href="/">Show them all</a>
        </Empty>
      )}
      {data.runs.length > 0 && (
        <Table name="Runs" columns={["Status", "Run", "Started by", "Result", "Started", "Took"]}>
          {data.runs.map((run) => (
            <Row key={run.id} run={run} overview={overview} nowMs={nowMs} />
          ))}
        </Table>
      )}
      <Pages offset={Number(query.get("offset"))} total={data.total} />
    </>
  );
}

function Row({ run, overview, nowMs }: { run: RunRow; overview: Overview; nowMs: number }): JSX.Element {
  const { id, status, pipeline, step, error, destination = "" } = run;
  const by = startedBy(run.origin, overview);
  const result = nearby(step?.waiting ?? step?.title ?? error?.message ?? destination, overview);
  return (
    <tr>
      <td>
        <Badge status={status} />
      </td>
      <th scope="row">
        <a class="whole-row" href={`/runs/${id}`}>
          {pipeline ?? "request"} <code>{id}</code>
        </a>
      </th>
      <td class="clip">{by}</td>
      <td class={error && status !== "cancelled" ? "bad" : undefined}>
        <div class="two-lines">
          {step?.progress?.total ? <Bar share={step.progress.done / step.progress.total} /> : null}
          {result}
          {step?.progress && <span class="soft">, {count(step.progress)}</span>}
        </div>
      </td>
      <td>
        <time dateTime={run.started}>{moment(run.started)}</time>
      </td>
      <td>{took(run, nowMs)}</td>
    </tr>
  );
}

function Filters({ query, counts }: { query: URLSearchParams; counts: Listing["counts"] }): JSX.Element {
  const { data: pipelines = [] } = useLive<PipelineView[]>("/api/pipelines", 600_000);
  const all = Object.values(counts).reduce((sum, some) => sum + some, 0);
  const chips = [["", all] as const, ...Object.entries(counts).sort()];
  return (
    <div class="filters">
      <nav aria-label="Status">
        {chips.map(([status, number]) => (
          <a key={status} href={withQuery({ status, offset: 0 })} aria-current={status === (query.get("status") ?? "")}>
            {status || "all"} <span>{formatNumber(number)}</span>
          </a>
        ))}
      </nav>
      <select
        aria-label="Pipeline"
        value={query.get("pipeline") ?? ""}
        onChange={({ currentTarget }) => go(withQuery({ pipeline: currentTarget.value, offset: 0 }))}
      >
        <option value="">Every pipeline</option>
        {pipelines.map(({ name }) => (
          <option key={name}>{name}</option>
        ))}
      </select>
      <SearchBox
        label="Search the runs"
        hint="Id, file or error"
        value={query.get("search") ?? ""}
        onSearch={(search) => go(withQuery({ search, offset: 0 }), { replace: true })}
      />
    </div>
  );
}

function Pages({ offset, total }: { offset: number; total: number }): JSX.Element | null {
  if (total <= PAGE) return null;
  return (
    <nav class="pages" aria-label="Pages">
      <span class="soft">
        {formatNumber(offset + 1)} to {formatNumber(Math.min(total, offset + PAGE))} of {formatNumber(total)}
      </span>
      {offset > 0 && <a href={withQuery({ offset: Math.max(0, offset - PAGE) })}>Newer</a>}
      {offset + PAGE < total && <a href={withQuery({ offset: offset + PAGE })}>Older</a>}
    </nav>
  );
}

function FirstSteps({ overview }: { overview: Overview }): JSX.Element {
  return (
    <Empty title="No runs yet">
      <p>
        <a href="/new">Start an example</a>, or copy labelled photos to{" "}
        <code>{nearby(overview.inbox, overview)}/images/NAME/LABEL/</code>.
      </p>
      <p>
        Runs from <a href="/triggers">messages, schedules</a> and the command line show up here too.
      </p>
    </Empty>
  );
}
