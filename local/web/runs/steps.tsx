import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { counted } from "../../../shared/text/index.js";
import type { Overview, RunView, Span } from "../../dev/views.js";
import { count, duration, moment, nearby, useNow } from "../format.js";
import { Bar } from "../parts/marks.js";
import { Table } from "../parts/table.js";
import { isActive } from "./list.js";

export function Steps({ run, overview }: { run: RunView; overview: Overview }): JSX.Element {
  const [chosen, choose] = useState<number>();
  const trace = run.traces.find(({ startMs }) => startMs === chosen) ?? run.traces.at(-1);
  const isLive = isActive(run) && trace === run.traces.at(-1);
  const nowMs = useNow(isLive);
  if (!trace) {
    const why = run.status === "rejected" ? "The request was turned away before any work." : "No steps were recorded.";
    return <p class="soft">{run.step?.title ?? why}</p>;
  }

  const startMs = trace.steps[0]?.startMs ?? trace.startMs;
  const endMs = isLive ? nowMs : trace.updatedMs;
  const share = (ms: number): string => `${(100 * ms) / Math.max(1, endMs - startMs)}%`;
  return (
    <>
      {run.traces.length > 1 && (
        <p>
          <select
            aria-label="Execution"
            value={trace.startMs}
            onChange={({ currentTarget }) => choose(Number(currentTarget.value))}
          >
            {run.traces.map((one, at) => (
              <option key={one.startMs} value={one.startMs}>
                Execution {at + 1} of {run.traces.length}, {moment(one.startMs)}
              </option>
            ))}
          </select>{" "}
          {trace.resumed && <span class="soft">It went on from the one before, whose finished steps it replayed.</span>}
        </p>
      )}
      <Table name="Steps" columns={["Step", "Progress", "Timeline", "Took"]}>
        {trace.steps.map((step, at) => {
          const state = stateOf(step, isLive);
          const tookMs = (step.endMs ?? endMs) - step.startMs;
          return (
            <tr key={at} class={state}>
              <th scope="row">
                <span class="mark" role="img" aria-label={state} />
                {step.title} <code>{step.stage ? `tasks: ${step.stage}` : step.name}</code>
                <Remarks step={step} overview={overview} />
              </th>
              <td>
                {state === "running" && step.progress?.total ? (
                  <Bar share={step.progress.done / step.progress.total} />
                ) : null}
                {step.progress && step.progress.total !== 0 && count(step.progress)}
              </td>
              <td>
                <span class="span" style={{ marginLeft: share(step.startMs - startMs), width: share(tookMs) }} />
              </td>
              <td>{duration(tookMs)}</td>
            </tr>
          );
        })}
      </Table>
    </>
  );
}

function stateOf({ endMs, error }: Span, isLive: boolean): string {
  if (endMs === undefined) return isLive ? "running" : "stopped";
  return error ? "failed" : "done";
}

function Remarks({ step, overview }: { step: Span; overview: Overview }): JSX.Element {
  const { waiting, retries, reasons, error, endMs } = step;
  return (
    <>
      {waiting && <p class="soft">{nearby(waiting, overview)}</p>}
      {retries > 0 && (
        <details>
          <summary>{counted(retries, "try", "tries")} failed for a passing reason</summary>
          {reasons.map((reason) => (
            <p key={reason}>{nearby(reason, overview)}</p>
          ))}
        </details>
      )}
      {error && endMs !== undefined && <p class="bad">{error.code}</p>}
    </>
  );
}
