/** Only `*`, `?` and `[...]` are special. Glob libraries also take parentheses and braces, which file names have. */

const SIGNS = /\*+|\[[!^]?.[^\]]*\]|./gsu;

/** As a regular expression for one character. Python negates a set with `!`, TensorFlow with `^`, and a shell with both. */
function sourceOf(sign: string): string {
  if (sign === "?") return ".";
  const [, negated, members] = /^\[([!^](?!\]$))?(.+)\]$/su.exec(sign) ?? [];
  if (members === undefined) return sign.replace(/[\\^$.+()[\]{}|]/, "\\$&");
  return `[${negated ? "^" : ""}${members.replace(/[\\[\]^]/g, "\\$&")}]`;
}

function nameMatcher(segment: string): (name: string) => boolean {
  const runs = [""];
  for (const [sign] of segment.matchAll(SIGNS)) runs.push(sign.startsWith("*") ? "" : runs.pop() + sourceOf(sign));
  // A run between two stars takes the first place where it fits, and the lookahead keeps it from trying every other.
  const placed = (run: string, at: number): string =>
    at === 0 ? run : at === runs.length - 1 ? `.*${run}` : `(?=(.*?${run}))(?:\\${at})`;
  try {
    const pattern = new RegExp(`^${runs.map(placed).join("")}$`, "su");
    // An expression is compiled on its first use, which is where one that is too long fails.
    pattern.test("");
    return (name) => name === segment || pattern.test(name);
  } catch {
    // A range that runs backwards, as in [2024-01].
    return (name) => name === segment;
  }
}

/** Whether a path's names fit the segments. With `partly`, whether something under the path could. */
export function pathMatcher(segments: readonly string[]): (names: readonly string[], partly: boolean) => boolean {
  const matchers = segments.map((segment) => (segment === "**" ? undefined : nameMatcher(segment)));
  return (names, partly) => {
    // How many segments may be done with, after the names so far.
    let reached = new Set([0]);
    for (const name of names) {
      const next = new Set<number>();
      for (const at of reached) {
        if (segments[at] === "**") {
          reached.add(at + 1);
          next.add(at).add(at + 1);
        } else if (matchers[at]?.(name)) next.add(at + 1);
      }
      reached = next;
    }
    return partly ? [...reached].some((at) => at < segments.length) : reached.has(segments.length);
  };
}
