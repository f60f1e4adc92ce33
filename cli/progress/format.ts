import { formatNumber } from "../../shared/text/index.js";

export interface Reading {
  unit: string;
  done: number;
  total?: number;
  /** Items a second, once enough time has passed to tell. */
  rate?: number;
}

export function formatDuration(seconds: number): string {
  if (seconds < 9.95) return `${seconds.toFixed(1)} s`;
  const whole = Math.round(seconds);
  if (whole < 60) return `${whole} s`;
  if (whole < 3600) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
  return `${Math.floor(whole / 3600)} h ${Math.floor((whole % 3600) / 60)} min`;
}

export function formatCount({ done, total, unit }: Reading): string {
  const word = (total ?? done) === 1 ? unit.replace(/(?<=ss|ch)es$|s$/, "") : unit;
  return `${formatNumber(done)}${total === undefined ? "" : `/${formatNumber(total)}`} ${word}`;
}

/** As in "120/400 images, 60/s, 4.7 s left". */
export function formatReading(reading: Reading): string {
  const { done, total, rate } = reading;
  if (!rate) return formatCount(reading);
  const left = total === undefined || done >= total ? "" : `, ${formatDuration((total - done) / rate)} left`;
  return `${formatCount(reading)}, ${rate < 10 ? rate.toFixed(1) : formatNumber(rate)}/s${left}`;
}

export function formatBar(share: number, width: number): string {
  const filled = Math.round(Math.min(1, share) * width);
  return "█".repeat(filled) + "░".repeat(width - filled);
}

/** In local time, as "2026-03-01 14:05". */
export function formatTime(time: string): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace("T", " ");
}
