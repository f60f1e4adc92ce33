export interface CameraEvent {
  id: string;
  label: string;
  startMs: number;
  endMs: number;
}

const TIME = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(?:Z|UTC|([+-]\d\d)(?::?(\d\d))?)?$/i;

/** NaN unless it is an ISO 8601 time. One without a zone is taken as UTC, so that this machine's zone plays no part. */
export function timeMs(text: string): number {
  const [, day, time, hours = "+00", minutes = "00"] = TIME.exec(text) ?? [];
  return day ? Date.parse(`${day}T${time}${hours}:${minutes}`) : Number.NaN;
}

/** One deployment's event-level observations, searchable by time. Events may overlap. */
export class Timeline {
  private readonly events: CameraEvent[];
  /** For each event, the latest end among it and those that start before it. */
  private readonly reachMs: number[] = [];

  constructor(events: CameraEvent[]) {
    this.events = events.toSorted((a, b) => a.startMs - b.startMs || Number(a.id > b.id) - Number(a.id < b.id));
    for (const { endMs } of this.events) this.reachMs.push(Math.max(endMs, this.reachMs.at(-1) ?? endMs));
  }

  /** The events that span this time, ends included, the latest to start first. */
  at(ms: number): CameraEvent[] {
    let [low, high] = [0, this.events.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.events[middle]?.startMs ?? 0) <= ms) low = middle + 1;
      else high = middle;
    }
    const found: CameraEvent[] = [];
    for (let index = low - 1; (this.reachMs[index] ?? Number.NaN) >= ms; index--) {
      const event = this.events[index];
      if (event && event.endMs >= ms) found.push(event);
    }
    return found;
  }
}
