import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { LogEntry, LogView } from "../../dev/views.js";
import { useLive } from "../api.js";
import { moment } from "../format.js";
import { Awaited, Empty } from "../parts/notices.js";
import { SearchBox } from "../parts/search-box.js";
import { Table } from "../parts/table.js";

const LEVELS = ["DEBUG", "INFO", "WARNING", "ERROR"];

export function Log({ id }: { id: string }): JSX.Element {
  const { data, error } = useLive<LogView>(`/api/runs/${id}/log`, 1000);
  const [least, setLeast] = useState(1);
  const [search, setSearch] = useState("");
  if (!data) return <Awaited error={error} />;
  if (data.entries.length === 0)
    return <Empty title="Nothing has been logged">A log starts once a request has its run.</Empty>;
  const shown = data.entries.filter(
    (entry) =>
      LEVELS.indexOf(entry.severity) >= least && JSON.stringify(entry).toLowerCase().includes(search.toLowerCase()),
  );
  return (
    <>
      <div class="filters">
        <span>
          {data.cut && "This is the end of the log. "}
          <a href={`/api/runs/${id}/log.jsonl`}>The whole file</a>
        </span>
        <select
          aria-label="Level"
          value={least}
          onChange={({ currentTarget }) => setLeast(Number(currentTarget.value))}
        >
          {LEVELS.map((level, at) => (
            <option key={level} value={at}>
              From {level.toLowerCase()} up
            </option>
          ))}
        </select>
        <SearchBox label="Search the log" value={search} onSearch={setSearch} />
      </div>
      <Table name="Log" columns={["Time", "Level", "Function", "Message"]}>
        {shown.map((entry, at) => (
          <Line key={at} entry={entry} />
        ))}
      </Table>
    </>
  );
}

function Line({ entry }: { entry: LogEntry }): JSX.Element {
  const { time, severity, function: name, message, run: _run, ...fields } = entry;
  const details = Object.entries(fields).map(([key, value]) => `${key}=${JSON.stringify(value)}`);
  return (
    <tr>
      <td>{typeof time === "string" && moment(time)}</td>
      <td class={severity.toLowerCase()}>{severity.toLowerCase()}</td>
      <td>{typeof name === "string" && name}</td>
      <td>
        {message} <span class="soft">{details.join(" ")}</span>
      </td>
    </tr>
  );
}
