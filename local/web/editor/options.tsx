import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { OptionInfo, PipelineView } from "../../dev/views.js";
import { SearchBox } from "../parts/search-box.js";

export interface OptionsProps {
  pipeline: PipelineView;
  /** The request so far. An option that it has cannot be added again, and JSON takes no added lines. */
  text: string;
  onAdd(option: OptionInfo): void;
}

export function Options({ pipeline, text, onAdd }: OptionsProps): JSX.Element {
  const [search, setSearch] = useState("");
  const shown = pipeline.options.filter(({ name, flag, description }) =>
    `${name} ${flag} ${description}`.toLowerCase().includes(search.toLowerCase()),
  );
  const canAdd = ({ name }: OptionInfo): boolean => !new RegExp(`^(${name}:|\\s*\\{)`, "m").test(text);
  return (
    <section>
      <div class="heading">
        <h2>Options</h2>
        <SearchBox label="Search the options" value={search} onSearch={setSearch} />
      </div>
      <ul class="panel options">
        {shown.map((option) => (
          <li key={option.name}>
            <button type="button" class="plain" disabled={!canAdd(option)} onClick={() => onAdd(option)}>
              <code>{option.name}</code>
            </button>{" "}
            <span class="soft">{kindOf(option)}</span>
            <p>{option.description}</p>
          </li>
        ))}
        {shown.length === 0 && <li class="soft">No option matches.</li>}
      </ul>
    </section>
  );
}

function kindOf({ type, enum: choices, default: usual, required }: OptionInfo): string {
  const fallback = usual !== undefined && `default ${JSON.stringify(usual)}`;
  return [choices?.join(" | ") ?? type, required && "required", fallback].filter(Boolean).join(", ");
}
