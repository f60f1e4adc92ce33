/** The report's sections that show pictures. Their number is capped, which keeps the page near 10 MB at most. */
import pLimit from "p-limit";
import { groupBy } from "../../../shared/collections/index.js";
import { THUMBNAIL_TYPE, thumbnail } from "../../../shared/pictures/index.js";
import type { ObjectReader } from "../../../shared/ports/objects.js";
import { type Html, html, type Section, searchBox } from "../../../shared/report/index.js";
import { counted, formatPercent } from "../../../shared/text/index.js";
import { type DatasetImage, labelAt } from "../dataset/dataset.js";
import { MANY_CLASSES, type ReportContents } from "./contents.js";

const SHEET_PICTURES = 2400;
const MOST_A_CLASS = 12;
const GROUPS_SHOWN = 24;
const MOST_A_GROUP = 4;
const SIDE = { sheet: 128, figure: 240 };

export type Draw = (image: DatasetImage, side: number) => Promise<Html>;

export function pictureDrawer(objects: ObjectReader): Draw {
  const limit = pLimit(4);
  // A picture can be in several sections, and shrinking a camera's frame is the report's main cost.
  const shrunk = new Map<string, Promise<Buffer>>();
  return async ({ id, at }, side) => {
    const key = `${side} ${at}`;
    const bytes = shrunk.get(key) ?? limit(async () => thumbnail(await objects.read(at), side));
    shrunk.set(key, bytes);
    const data = (await bytes).toString("base64");
    return html`<img alt="${id}" title="${id}" src="data:${THUMBNAIL_TYPE};base64,${data}">`;
  };
}

const sheet = async (images: readonly DatasetImage[], draw: Draw): Promise<Html> =>
  html`<div class="sheet">${await Promise.all(images.map((image) => draw(image, SIDE.sheet)))}</div>`;

export async function contactSheets({ dataset }: ReportContents, draw: Draw): Promise<Section> {
  const { labels, images } = dataset;
  const each = Math.max(1, Math.min(MOST_A_CLASS, Math.floor(SHEET_PICTURES / labels.length)));
  const classes = [
    ...groupBy(
      images.filter(({ use }) => use !== "spare"),
      ({ label }) => label,
    ),
  ];
  const tiles = classes.map(async ([index, own]) => {
    const { label } = labelAt(dataset, index);
    return html`<div data-name="${label}"><h3>${label} <span class="soft">${counted(own.length, "image")}</span></h3>${await sheet(own.slice(0, each), draw)}</div>\n`;
  });
  return {
    title: "A look at each class",
    body: html`<p>A random few of each class. A picture that does not belong here points to a wrong label. Hover over one for its file name.</p>
      ${labels.length > MANY_CLASSES && searchBox("Find a class")}
      <div class="tiles ${labels.length > MANY_CLASSES && "scroll"}">${await Promise.all(tiles)}</div>`,
  };
}

export async function mistakesSection({ dataset, mistakes }: ReportContents, draw: Draw): Promise<Section | undefined> {
  if (mistakes.length === 0) return undefined;
  const byPath = new Map(dataset.images.map((image) => [image.path, image]));
  const figures = mistakes.map(async ({ path, predicted, confidence }) => {
    const image = byPath.get(path);
    return (
      image &&
      html`<figure>${await draw(image, SIDE.figure)}<figcaption>Labelled <b>${labelAt(dataset, image.label).label}</b><br>
        <span class="bad">Called <b>${labelAt(dataset, predicted).label}</b></span> <span class="whole">(${formatPercent(Math.min(confidence, 0.99), 0)} sure)</span><br>
        <span class="soft">${image.id}</span></figcaption></figure>\n`
    );
  });
  return {
    title: "The most confident mistakes",
    body: html`<p>Held-out images on which the model disagreed with the label, surest first. Check these: sometimes it is the label that is wrong.</p>
      <div class="figures">${await Promise.all(figures)}</div>`,
  };
}

export async function duplicatesSection({ dataset, outcome }: ReportContents, draw: Draw): Promise<Section> {
  const sampled = dataset.images.filter(({ likeness }) => likeness !== null);
  const labelsOf = (group: DatasetImage[]): string[] => [
    ...new Set(group.map(({ label }) => labelAt(dataset, label).label)),
  ];
  const groups = [...groupBy(sampled, ({ likeness }) => likeness).values()]
    .filter(({ length }) => length > 1)
    .map((group) => ({ group, labels: labelsOf(group) }))
    .sort((a, b) => b.labels.length - a.labels.length || b.group.length - a.group.length);

  const figures = groups.slice(0, GROUPS_SHOWN).map(async ({ group, labels }) => {
    // One picture of each label comes first, since a group that spans labels is the one to look into.
    const varied = [
      ...new Set([...[...groupBy(group, ({ label }) => label).values()].flatMap((own) => own.slice(0, 1)), ...group]),
    ];
    const splits = [...new Set(group.map(({ use }) => use))].join(" and ");
    const names = labels.length > 2 ? `${labels.length} classes` : labels.join(" and ");
    return html`<figure>${await sheet(varied.slice(0, MOST_A_GROUP), draw)}<figcaption><span class="${labels.length > 1 && "bad"}">${names}</span><br>
      <span class="soft">${group.length} images, in ${splits}</span></figcaption></figure>\n`;
  });
  const copies = outcome.counts.leftOut.duplicate ?? 0;
  const together =
    outcome.counts.groupedBy !== "none" &&
    " Each group is in one split, so that the model is not tested on what it has all but seen.";
  return {
    title: "Duplicates",
    body: html`<p>${copies > 0 ? `Left out ${counted(copies, "exact copy", "exact copies")}, which dropped.csv lists.` : "No exact copies were found among the images fetched."}
      ${groups.length === 0 ? "No near duplicates were found." : html`Kept ${counted(groups.length, "group")} of near duplicates.${together}`}
      ${groups.some(({ labels }) => labels.length > 1) && "Those in red have more than one label: either a label is wrong, or two subjects were taken in a similar scene."}
      ${groups.length > GROUPS_SHOWN && `These are the first ${GROUPS_SHOWN}; provenance.csv gives every image's group.`}</p>
      <div class="tiles">${await Promise.all(figures)}</div>`,
  };
}
