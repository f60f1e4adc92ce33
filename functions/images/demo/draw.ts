/** Draws beetles on a leafy ground. Every picture follows from its kind and number. */
import { sha256 } from "../../../shared/digest/index.js";
import { loadSharp } from "../../../shared/pictures/index.js";

export const KINDS = ["Ladybird", "Potato beetle", "Rose chafer", "Tiger beetle"] as const;
export type Kind = (typeof KINDS)[number];

const SIZE = 160;

type Between = (low: number, high: number) => number;

function seeded(seed: string): Between {
  let draws = 0;
  return (low, high) => low + (Number.parseInt(sha256(`${seed} ${draws++}`).slice(0, 8), 16) / 2 ** 32) * (high - low);
}

const colour = (hue: number, saturation: number, lightness: number): string =>
  `hsl(${Math.round(hue)},${Math.round(saturation)}%,${Math.round(lightness)}%)`;

const spots = (fill: string, radius: number): string =>
  [
    [-13, -8],
    [-17, 12],
    [-9, 27],
  ]
    .flatMap(([x = 0, y]) => [x, -x].map((side) => `<circle cx="${side}" cy="${y}" r="${radius}" fill="${fill}"/>`))
    .join("");

/** The wing cases' colour and markings. The two green kinds differ only in their spots. */
function shell(kind: Kind, between: Between): { fill: string; marks: string } {
  if (kind === "Ladybird")
    return { fill: colour(between(0, 16), 85, between(42, 55)), marks: spots("#111", between(4, 7)) };
  if (kind === "Potato beetle") {
    const stripes = [-20, -10, 10, 20].map(
      (x) => `<path d="M${x * 0.7} -20Q${x * 1.3} 10 ${x * 0.5} 38" stroke="#21140a" stroke-width="4" fill="none"/>`,
    );
    return { fill: colour(between(38, 54), 85, between(55, 70)), marks: stripes.join("") };
  }
  const fill = colour(between(130, 165), 70, between(28, 42));
  return { fill, marks: kind === "Tiger beetle" ? spots("#f6f0d8", between(3.5, 5.5)) : "" };
}

/** `margin` is how much to crop from each edge, in pixels. */
export async function drawBeetle(kind: Kind, number: number, margin = 0): Promise<Buffer> {
  const between = seeded(`${kind} ${number}`);
  // On a quieter ground the beetle would be all of a picture's detail, and two in one pose would be near duplicates.
  const ground = (): string => colour(between(25, 100), between(12, 35), between(16, 88));
  const leaves = Array.from({ length: 36 }, () => {
    const place = `translate(${between(0, SIZE)} ${between(0, SIZE)}) rotate(${between(0, 180)})`;
    return `<ellipse rx="${between(18, 44)}" ry="${between(8, 18)}" transform="${place}" fill="${ground()}"/>`;
  });
  const legs = [-12, 6, 24].map((y) => `<path d="M-44 ${y * 1.5}L-30 ${y}H30L44 ${y * 1.5}"/>`).join("");
  const { fill, marks } = shell(kind, between);
  const pose = `translate(${between(62, 98)} ${between(62, 98)}) rotate(${between(0, 360)}) scale(${between(0.95, 1.35)})`;
  const view = [margin, margin, SIZE - 2 * margin, SIZE - 2 * margin].join(" ");
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${SIZE}" height="${SIZE}" viewBox="${view}">
    <rect width="${SIZE}" height="${SIZE}" fill="${ground()}"/>${leaves.join("")}
    <g transform="${pose}">
      <g stroke="#1b1b1b" stroke-width="2.5" fill="none">${legs}<path d="M-16 -52L0 -32L16 -52"/></g>
      <ellipse cy="-28" rx="15" ry="13" fill="#1b1b1b"/><ellipse cy="8" rx="29" ry="35" fill="${fill}"/>${marks}
      <path d="M0 -26V42" stroke="#1b1b1b" stroke-width="1.5"/>
    </g></svg>`;
  const sharp = await loadSharp();
  return sharp(Buffer.from(svg)).jpeg({ quality: 85 }).toBuffer();
}
