import type { JSX } from "preact";
import type { Announcement, Overview } from "../dev/views.js";
import { useAction, useLive } from "./api.js";
import { moment, nearby, startedBy } from "./format.js";
import { Badge, JsonLink } from "./parts/marks.js";
import { Problem } from "./parts/notices.js";
import { Table } from "./parts/table.js";
import { go, useTitle } from "./router.js";

export function Triggers({ overview }: { overview: Overview }): JSX.Element {
  useTitle("Triggers");
  const { inbox, output, quietSeconds, endpoints } = overview;
  const presets = Object.entries(overview.presets).flatMap(([pipeline, named]) =>
    Object.entries(named).map(([name, options]) => [`${pipeline}/${name}/`, `Preset: ${JSON.stringify(options)}`]),
  );
  const drops = [
    ["PIPELINE/NAME/", `A catalog or table starts at once, and many files ${quietSeconds} s after the last arrives.`],
    ["PATH.run.yaml", "Starts that request. Its relative inputs start from its folder."],
    ["data/", "Starts nothing. It is there for requests to name."],
    ...presets,
  ];
  return (
    <>
      <div class="heading">
        <h1>Triggers</h1>
        <JsonLink href="/api" />
      </div>
      <h2>Inbox</h2>
      <p>
        <code>{nearby(inbox, overview)}/</code> is watched, and results go to <code>{nearby(output, overview)}/</code>.
      </p>
      <Table name="Inbox" columns={["Dropped at", "What happens"]}>
        {drops.map(([place, meaning]) => (
          <tr key={place}>
            <th scope="row">
              <code>{place}</code>
            </th>
            <td>{meaning}</td>
          </tr>
        ))}
      </Table>
      <Schedules overview={overview} />
      <h2>Messages</h2>
      <pre class="panel">
        {`curl ${location.origin}/v1/projects/local/topics/trainyard-requests:publish \\
  -d '{"messages": [{"data": "'"$(base64 < request.yaml | tr -d '\\n')"'"}]}'`}
      </pre>
      <h2>Endpoints</h2>
      <pre class="panel">{endpoints.map(({ name }) => `POST ${location.origin}/${name}`).join("\n")}</pre>
      <Events overview={overview} />
    </>
  );
}

function Schedules({ overview }: { overview: Overview }): JSX.Element {
  const { busy, error, send } = useAction();
  const runNow = async (name: string): Promise<void> => {
    const started = await send<{ id: string }>(`/api/schedules/${name}/run`);
    if (started) go(`/runs/${started.id}`);
  };
  return (
    <>
      <h2>Schedules</h2>
      <Problem error={error} />
      {overview.schedules.length === 0 ? (
        <p class="soft">
          There are none. Add them to <code>{nearby(overview.settings.file, overview)}</code>, which is read again
          whenever it changes.
        </p>
      ) : (
        <Table name="Schedules" columns={["Name", "Cron", "Time zone", "Pipeline", "Next, in your time", "Action"]}>
          {overview.schedules.map(({ name, cron, timeZone, request, next }) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              <td>
                <code>{cron}</code>
              </td>
              <td>{timeZone}</td>
              <td>{String(request.pipeline)}</td>
              <td>{next ? moment(next) : "off"}</td>
              <td>
                <button type="button" class="plain" aria-disabled={busy} onClick={() => runNow(name)}>
                  Run now
                </button>
              </td>
            </tr>
          ))}
        </Table>
      )}
    </>
  );
}

function Events({ overview }: { overview: Overview }): JSX.Element {
  const { data: events = [] } = useLive<Announcement[]>("/api/events", 1000);
  return (
    <>
      <div class="heading">
        <h2>Events</h2>
        <JsonLink href="/api/events" />
      </div>
      {events.length === 0 ? (
        <p class="soft">What a stack announces on its events topic shows up here.</p>
      ) : (
        <Table name="Events" columns={["Time", "Event", "Run", "Started by", "Detail"]}>
          {events.map(({ time, event, run, pipeline, origin, reused, error }, at) => (
            <tr key={at}>
              <td>{moment(time)}</td>
              <td>
                <Badge status={event} />
              </td>
              <td>{run ? <a href={`/runs/${run}`}>{`${pipeline} ${run}`}</a> : pipeline}</td>
              <td>{startedBy(origin, overview)}</td>
              <td>{reused ? "Nothing had changed" : nearby(error?.message ?? "", overview)}</td>
            </tr>
          ))}
        </Table>
      )}
    </>
  );
}
