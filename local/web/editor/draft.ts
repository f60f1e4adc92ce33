import { useState } from "preact/hooks";

const [TEXT, LOADED, SET_ASIDE] = ["trainyard-draft", "trainyard-loaded", "trainyard-set-aside"];

export interface Draft {
  text: string;
  edit(next: string): void;
  /** Puts in a text that the user did not write. What they did write is set aside. */
  load(next: string): void;
  /** There while something is set aside. */
  restore: (() => void) | undefined;
}

const kept = (key: string): string => sessionStorage.getItem(key) ?? "";

/** The editor's text, which lasts as long as the tab. */
export function useDraft(): Draft {
  const [, setTurn] = useState(0);
  const edit = (next: string): void => {
    sessionStorage.setItem(TEXT, next);
    setTurn((turn) => turn + 1);
  };
  const isOwn = (): boolean => kept(TEXT).trim() !== "" && kept(TEXT) !== kept(LOADED);
  const load = (next: string): void => {
    if (isOwn()) sessionStorage.setItem(SET_ASIDE, kept(TEXT));
    sessionStorage.setItem(LOADED, next);
    edit(next);
  };
  const restore = (): void => {
    const draft = kept(SET_ASIDE);
    sessionStorage.setItem(SET_ASIDE, isOwn() ? kept(TEXT) : "");
    edit(draft);
  };
  return { text: kept(TEXT), edit, load, restore: kept(SET_ASIDE) ? restore : undefined };
}
