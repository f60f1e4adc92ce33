import { describe, expect, it, vi } from "vitest";
import { FolderObjects } from "../../../local/adapters/folders/index.js";
import { Pending } from "../../../shared/define/functions.js";
import { TransientError } from "../../../shared/errors/index.js";
import { VERTEX_BUSY } from "../../../shared/ports/vertex.js";
import { CLAIM_LAPSES_MS, once } from "../../../shared/runs/once.js";
import { tempFolder } from "../../support/folders.js";

function setUp() {
  const folder = tempFolder();
  const time = { nowMs: Date.UTC(2027, 0) };
  const context = {
    objects: new FolderObjects(),
    clock: { nowMs: () => time.nowMs, async sleep() {} },
    log: { write() {}, progress() {} },
    settings: { state: folder, scratch: folder, workers: 1 },
  };
  const making = { reserve: vi.fn(async () => {}), create: vi.fn(async () => ({ name: "job" })), release: vi.fn() };
  return { time, making, attempt: () => once(context, folder, making) };
}

const failure = (code: string) => new TransientError(code, "No", { fix: "Wait." });

describe("making a thing once", () => {
  it("lets one of many overlapping attempts call", async () => {
    const { making, attempt } = setUp();
    await Promise.all(Array.from({ length: 12 }, attempt));
    expect(await attempt()).toEqual({ name: "job" });
    expect(making.create).toHaveBeenCalledOnce();
  });

  it("keeps the reservation after a call with no reply, and calls again only when the claim has lapsed", async () => {
    const { time, making, attempt } = setUp();
    making.create.mockRejectedValueOnce(failure("unavailable"));
    await expect(attempt()).rejects.toThrow("No");
    time.nowMs += CLAIM_LAPSES_MS - 1;
    expect(await attempt()).toBeInstanceOf(Pending);
    time.nowMs += 1;
    expect(await attempt()).toEqual({ name: "job" });
    expect(making.release).not.toHaveBeenCalled();
  });

  it("gives up the reservation and the claim after a refusal", async () => {
    const { making, attempt } = setUp();
    making.create.mockRejectedValueOnce(failure(VERTEX_BUSY));
    await expect(attempt()).rejects.toThrow("No");
    expect(making.release).toHaveBeenCalledOnce();
    expect(await attempt()).toEqual({ name: "job" });
  });

  it("does not call after stalling so long that a successor has", async () => {
    const { time, making, attempt } = setUp();
    making.reserve.mockImplementationOnce(async () => {
      time.nowMs += CLAIM_LAPSES_MS;
      await attempt();
    });
    expect(await attempt()).toBeInstanceOf(Pending);
    expect(making.create).toHaveBeenCalledOnce();
  });
});
