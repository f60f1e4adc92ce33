import type { JSX } from "preact";

/** Its word says what its colour does. */
export function Badge({ status }: { status: string }): JSX.Element {
  return <span class={`badge ${status}`}>{status}</span>;
}

export function JsonLink({ href }: { href: string }): JSX.Element {
  return (
    <a class="json" href={href} target="_blank" rel="noreferrer">
      JSON
    </a>
  );
}

/** A share from 0 to 1, beside the figure that it draws. */
export function Bar({ share }: { share: number }): JSX.Element {
  return (
    <span class="bar" aria-hidden="true">
      <i style={{ width: `${Math.max(0, Math.min(1, share)) * 100}%` }} />
    </span>
  );
}
