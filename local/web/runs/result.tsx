import type { JSX } from "preact";
import type { Overview, RunView } from "../../dev/views.js";
import { nearby } from "../format.js";
import { Note } from "../parts/notices.js";

export function Result({ run, overview }: { run: RunView; overview: Overview }): JSX.Element | null {
  const { outcome, summary, files, destination = "" } = run;
  if (!outcome) return null;
  const text = summary.flatMap((lines) => (lines.length > 0 ? lines.join("\n") : [])).join("\n\n");
  const { version } = outcome.outputs;
  return (
    <section>
      <div class="heading">
        <h2>Result</h2>
        {typeof version === "string" && (
          <a class="button" href={`/models?${new URLSearchParams({ model: destination, version })}`}>
            Try {version}
          </a>
        )}
      </div>
      {outcome.warnings.map((warning) => (
        <Note key={warning}>{nearby(warning, overview)}</Note>
      ))}
      <pre class="panel">{nearby(text, overview)}</pre>
      <dl class="pairs">
        {files.map(({ name, location, url }) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{url ? <a href={url}>{nearby(location, overview)}</a> : nearby(location, overview)}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

export function Report({ url }: { url: string }): JSX.Element {
  return (
    <>
      <iframe class="panel report" title="Report" src={url} sandbox="allow-scripts allow-downloads" />
      <p>
        <a href={url} target="_blank" rel="noreferrer">
          Open the report by itself
        </a>
      </p>
    </>
  );
}
