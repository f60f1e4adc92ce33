import { describe, expect, it, onTestFinished, vi } from "vitest";
import { fitted, printable } from "../../cli/output.js";
import { ProgressDisplay } from "../../cli/progress/display.js";
import { formatCount, formatDuration } from "../../cli/progress/format.js";
import { alignColumns } from "../../shared/text/index.js";

function setUp(screen: { isTTY?: boolean; columns?: number }) {
  vi.stubEnv("TERM", "xterm");
  onTestFinished(() => void vi.unstubAllEnvs());
  const written: string[] = [];
  let nowMs = 0;
  const display = new ProgressDisplay({ ...screen, write: (text) => written.push(text) }, () => nowMs);
  onTestFinished(() => display.close(false));
  const reach = (done: number, seconds: number) => {
    nowMs = seconds * 1000;
    display.show({ type: "progress", activity: "fetch", title: "Fetching images", unit: "images", done, total: 400 });
    display.draw();
  };
  return { display, written, reach, lastLine: () => written.at(-1)?.replace("\r\u001b[2K", "") };
}

describe("progress", () => {
  it("is a bar with the rate and the time left on a terminal, not counting what was done before a resume", () => {
    const { reach, lastLine } = setUp({ isTTY: true, columns: 81 });
    reach(100, 0);
    reach(200, 5);
    expect(lastLine()).toBe("Fetching images             █████░░░░░ 200/400 images, 20/s, 10 s left");
  });

  it("keeps the count and the time left in a narrow terminal, and never wraps", () => {
    const { reach, lastLine } = setUp({ isTTY: true, columns: 50 });
    reach(100, 0);
    reach(200, 5);
    expect(lastLine()).toBe("Fetching images 200/400 images, 20/s, 10 s left");
  });

  it("does not go backwards when a task starts again", () => {
    const { reach, lastLine } = setUp({ isTTY: true, columns: 50 });
    reach(200, 0);
    reach(170, 5);
    expect(lastLine()).toBe("Fetching images 200/400 images");
  });

  it("is a plain line every ten seconds anywhere else", () => {
    const { display, written, reach } = setUp({});
    for (let second = 0; second <= 25; second++) reach(second * 16, second);
    display.close(true);
    expect(written).toEqual([
      "Fetching images: 160/400 images, 16/s, 15 s left\n",
      "Fetching images: 320/400 images, 16/s, 5.0 s left\n",
      "Fetching images: 400 images in 25 s\n",
    ]);
  });

  it("gives durations in the units that suit them", () => {
    expect([0.04, 9.96, 59.6, 3725].map(formatDuration)).toEqual(["0.0 s", "10 s", "1 min 0 s", "1 h 2 min"]);
  });
});

describe("text for a terminal", () => {
  it("cannot steer it", () => {
    expect(printable("a\u001b[2J\r\u202egpj.exe\nb")).toBe("a\ufffd[2J\ufffd\ufffdgpj.exe\nb");
  });

  it("is broken between words, but not in a command, a table or a pipe", () => {
    const text =
      "Note: add --backbone shufflenet /a/long/path/of/folders now\n$ trainyard predict out new\nreport  out/my photos/report.html";
    expect(fitted(text, { isTTY: true, columns: 20 }).split("\n")).toEqual([
      "Note: add --backbone",
      "shufflenet",
      "/a/long/path/of/folders",
      "now",
      ...text.split("\n").slice(1),
    ]);
    expect(fitted(text, { columns: 20 })).toBe(text);
  });

  it("lines up with wide letters and separate accents", () => {
    expect(
      alignColumns([
        ["ニホンジカ", "1"],
        ["ra\u030adyr", "20"],
      ]),
    ).toEqual(["ニホンジカ   1", "ra\u030adyr       20"]);
  });
});

it.each([
  [{ done: 1, unit: "ranges" }, "1 range"],
  [{ done: 1, unit: "passes" }, "1 pass"],
  [{ done: 0, total: 1, unit: "batches" }, "0/1 batch"],
  [{ done: 1, total: 2, unit: "rows" }, "1/2 rows"],
])("counts %j as %s", (reading, text) => {
  expect(formatCount(reading)).toBe(text);
});
