/** Every view has an address, and every way to one is a real link. */
import { useEffect, useState } from "preact/hooks";

export function go(address: string, { replace = false } = {}): void {
  history[replace ? "replaceState" : "pushState"](null, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
  if (!replace) scrollTo(0, 0);
}

/** This page's address, with some of its query changed. An empty value takes a key out. */
export function withQuery(changes: Record<string, string | number>): string {
  const query = new URLSearchParams(location.search);
  for (const [key, value] of Object.entries(changes)) {
    if (value) query.set(key, String(value));
    else query.delete(key);
  }
  return query.size > 0 ? `${location.pathname}?${query}` : location.pathname;
}

function followLink(event: MouseEvent): void {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  const isPlain = event.button === 0 && !(event.metaKey || event.ctrlKey || event.shiftKey || event.altKey);
  if (!link || !isPlain || link.target || link.hash || /^\/(api|files)\b/.test(link.pathname)) return;
  event.preventDefault();
  go(link.href);
}

export function useAddress(): URL {
  const [href, setHref] = useState(location.href);
  useEffect(() => {
    addEventListener("popstate", () => setHref(location.href));
    addEventListener("click", followLink);
  }, []);
  return new URL(href);
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Trainyard`;
  }, [title]);
}
