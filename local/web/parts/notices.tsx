import type { ComponentChildren, JSX } from "preact";
import type { ErrorBody } from "../../dev/views.js";

export function Problem({ error, title }: { error: ErrorBody | undefined; title?: string }): JSX.Element | null {
  if (!error) return null;
  // Further lines are often a table, lined up with spaces.
  const [cause, ...more] = error.message.split("\n");
  return (
    <div class="notice problem" role="alert">
      {title && <p class="soft">{title}</p>}
      <p class="cause">{cause}</p>
      {more.length > 0 && <pre>{more.join("\n")}</pre>}
      <p>
        <b>Fix:</b> {error.fix}
      </p>
    </div>
  );
}

export function Note({ children }: { children: ComponentChildren }): JSX.Element {
  return (
    <p class="notice" role="status">
      {children}
    </p>
  );
}

export function Empty({ title, children }: { title: string; children: ComponentChildren }): JSX.Element {
  return (
    <div class="empty">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

/** In place of a view whose data has not come. A server that is down has its own notice, above every view. */
export function Awaited({ error }: { error: ErrorBody | undefined }): JSX.Element {
  return error && error.code !== "offline" ? <Problem error={error} /> : <p class="soft loading">Loading…</p>;
}
