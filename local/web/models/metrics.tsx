import type { JSX } from "preact";
import { formatNumber } from "../../../shared/text/index.js";
import type { VersionView } from "../../dev/views.js";
import { Table } from "../parts/table.js";

/** The single figures among a version's metrics, by their paths. Lists, such as each class's scores, are the report's. */
function figuresOf(value: unknown, path = ""): Array<[string, string]> {
  if (typeof value === "number") {
    return [[path, Number.isInteger(value) ? formatNumber(value) : String(Number(value.toPrecision(4)))]];
  }
  if (typeof value === "string" || typeof value === "boolean") return [[path, String(value)]];
  if (!value || Array.isArray(value)) return [];
  return Object.entries(value).flatMap(([key, inner]) => figuresOf(inner, path ? `${path}.${key}` : key));
}

export function Metrics({ version, current }: { version: VersionView; current?: VersionView }): JSX.Element {
  const other = current === version ? undefined : current;
  const others = new Map(figuresOf(other?.metrics));
  return (
    <div class="columns">
      <div>
        <h3>Metrics</h3>
        <Table name="Metrics" columns={["Metric", version.version, ...(other ? [`${other.version} (current)`] : [])]}>
          {figuresOf(version.metrics).map(([name, figure]) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              <td>{figure}</td>
              {other && <td>{others.get(name)}</td>}
            </tr>
          ))}
        </Table>
      </div>
      <div>
        <h3>Gates</h3>
        <ul class="panel gates">
          {version.gates.map(({ name, passed, detail }) => (
            <li key={name} class={passed ? "done" : "failed"}>
              <span class="mark" role="img" aria-label={passed ? "passed" : "failed"} />
              <b>{name}</b>
              <p>{detail}</p>
            </li>
          ))}
          {version.gates.length === 0 && <li class="soft">No gate applied to this version.</li>}
        </ul>
      </div>
    </div>
  );
}
