import type { ComponentChildren, JSX } from "preact";

export interface TableProps {
  name: string;
  columns: string[];
  /** The rows. */
  children: ComponentChildren;
}

/** Its name is also its class, in lower case. */
export function Table({ name, columns, children }: TableProps): JSX.Element {
  return (
    <div class="panel scroll">
      <table class={name.toLowerCase()} aria-label={name}>
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column} scope="col">
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}
