import type { JSX } from "preact";

export interface SearchBoxProps {
  label: string;
  hint?: string;
  value: string;
  onSearch(text: string): void;
}

export function SearchBox({ label, hint = "Search", value, onSearch }: SearchBoxProps): JSX.Element {
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={hint}
      value={value}
      onInput={({ currentTarget }) => onSearch(currentTarget.value)}
    />
  );
}
