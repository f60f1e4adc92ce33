import type { JSX } from "preact";
import { counted } from "../../../shared/text/index.js";
import type { ModelView, Overview } from "../../dev/views.js";
import { useAction, useLive } from "../api.js";
import { moment, nearby } from "../format.js";
import { Badge, JsonLink } from "../parts/marks.js";
import { Awaited, Empty, Problem } from "../parts/notices.js";
import { Table } from "../parts/table.js";
import { go, useTitle, withQuery } from "../router.js";
import { Metrics } from "./metrics.js";
import { Neighbours } from "./neighbours.js";
import { Photos } from "./photos.js";

/** How each pipeline's versions are tried out. `model` is a version's folder. */
const TRIALS = new Map<string, (props: { model: string }) => JSX.Element>([
  ["images", Photos],
  ["embeddings", Neighbours],
]);

export function Models({ query, overview }: { query: URLSearchParams; overview: Overview }): JSX.Element {
  useTitle("Models");
  const { data: models, error } = useLive<ModelView[]>("/api/models", 2000);
  if (!models) return <Awaited error={error} />;
  const model = models.find(({ folder }) => folder === query.get("model")) ?? models[0];
  return (
    <>
      <div class="heading">
        <h1>Models</h1>
        <JsonLink href="/api/models" />
      </div>
      {model ? (
        <div class="shelf">
          <nav aria-label="Models">
            {models.map(({ name, pipeline, folder, versions }) => (
              <a key={folder} href={withQuery({ model: folder, version: "" })} aria-current={folder === model.folder}>
                <b>{name}</b>
                <span class="soft">
                  {pipeline}, {counted(versions.length, "version")}
                </span>
              </a>
            ))}
          </nav>
          <Model key={model.folder} model={model} chosen={query.get("version")} overview={overview} />
        </div>
      ) : (
        <Empty title="No models yet">
          <p>
            Each <a href="/new">run</a> of images or embeddings publishes a version, which you can try here.
          </p>
        </Empty>
      )}
    </>
  );
}

function Model(props: { model: ModelView; chosen: string | null; overview: Overview }): JSX.Element {
  const { name, pipeline, folder, versions } = props.model;
  const { busy, error, send } = useAction();
  const current = versions.find(({ status }) => status === "current");
  const shown = versions.find(({ version }) => version === props.chosen) ?? current ?? versions[0];
  const Trial = TRIALS.get(pipeline);

  const move = async (action: string, how: object = {}): Promise<void> => {
    if (await send(`/api/models/${action}`, { model: folder, ...how })) {
      go(withQuery({ model: folder, version: "" }), { replace: true });
    }
  };
  const promote = (version: string, force: boolean): void => {
    if (!force || confirm(`A gate refused ${version}. Make it current all the same?`))
      void move("promote", { version, force });
  };
  return (
    <section>
      <div class="heading">
        <h2>
          {name} <code>{nearby(folder, props.overview)}</code>
        </h2>
        <button type="button" disabled={versions.length < 2} aria-disabled={busy} onClick={() => move("rollback")}>
          Roll back
        </button>
      </div>
      <Problem error={error} />
      <Table name="Versions" columns={["Version", "Status", "Result", "Created", "Run", "Action"]}>
        {versions.map(({ version, status, headline, created, run }) => (
          <tr key={version} class={version === shown?.version ? "chosen" : undefined}>
            <th scope="row">
              <a href={withQuery({ model: folder, version })} aria-current={version === shown?.version}>
                {version}
              </a>
            </th>
            <td>
              <Badge status={status} />
            </td>
            <td>{headline}</td>
            <td>{moment(created)}</td>
            <td>
              <a href={`/runs/${encodeURIComponent(run)}`}>
                <code>{run}</code>
              </a>
            </td>
            <td>
              {status !== "current" && (
                <button
                  type="button"
                  class="plain"
                  aria-disabled={busy}
                  onClick={() => promote(version, status === "refused")}
                >
                  Promote {version}
                </button>
              )}
            </td>
          </tr>
        ))}
      </Table>
      {shown && (
        <>
          <h3>Try {shown.version}</h3>
          {Trial && <Trial model={`${folder}/models/${shown.version}`} />}
          <Metrics version={shown} current={current} />
        </>
      )}
    </section>
  );
}
