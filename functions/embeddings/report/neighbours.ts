import { type Html, html, type Section, searchBox } from "../../../shared/report/index.js";
import { counted } from "../../../shared/text/index.js";
import type { Catalog } from "../filtering/index.js";
import type { Matches, OpenVersion } from "../serving/version.js";

const SAMPLES = { commonest: 9, rarer: 21, matches: 6 };

export interface Neighbours extends Pick<Matches, "matches"> {
  id: string;
  name: string | undefined;
  frequency: number;
}

/** The commonest items, which a reader will know, and then ever rarer ones, where vectors are weakest. */
export function sampleNeighbours(version: OpenVersion, { ids, frequencies }: Catalog): Neighbours[] {
  const { commonest, rarer, matches } = SAMPLES;
  const byFrequency = [...ids.keys()].sort((a, b) => (frequencies[b] ?? 0) - (frequencies[a] ?? 0) || a - b);
  const ranks = Array.from({ length: commonest + rarer }, (_, at) => {
    const spread = commonest * (ids.length / commonest) ** ((at - commonest + 1) / rarer);
    return at < commonest ? at : Math.max(at, Math.round(spread) - 1);
  });
  return [...new Set(ranks)].flatMap((rank) => {
    const item = byFrequency[rank] ?? -1;
    const [id, frequency = 0] = [ids[item], frequencies[item]];
    return id === undefined ? [] : { id, name: version.nameOf(id), frequency, ...version.match([id], matches) };
  });
}

export function neighboursSection(samples: readonly Neighbours[], isNamed: boolean): Section | false {
  const tile = ({ id, name, frequency, matches }: Neighbours): Html =>
    html`<div data-name="${[name ?? id, ...matches.map((one) => one.name ?? one.id)].join(" ")}">
      <h3>${name ?? id}<br><span class="soft">${name && html`<code>${id}</code>, `}in ${counted(frequency, "group")}</span></h3>
      <table class="wide">${matches.map((one) => html`<tr><td class="text">${one.name ?? one.id}</td><td class="soft">${one.score.toFixed(3)}</td></tr>`)}</table>
    </div>`;
  return (
    samples.length > 0 && {
      title: "Sample neighbours",
      body: html`<p>The best matches for the commonest items, and then for ever rarer ones. A score is the cosine of two vectors, and at most 1.${!isNamed && " To see titles in place of ids, give --item-names."}</p>
        ${searchBox("Find among these")}
        <div style="display: grid; grid-template-columns: repeat(auto-fill, minmax(18rem, 1fr)); gap: 0 2rem; font-size: .9rem">${samples.map(tile)}</div>`,
    }
  );
}
