/**
 * From any rate to 22,050 Hz in two stages. A short polyphase filter goes to twice that rate. Then the long filter that
 * sets the quality is applied by FFT (overlap-save), which also halves the rate. It transforms eight blocks at once: the
 * filter is real, so a transform's real and imaginary parts can each carry one.
 *
 * Blocks lie at fixed places in the signal, so the result does not depend on the pieces that the input comes in.
 */
import { Workspace } from "../../../../../shared/wasm/index.js";
import { SAMPLE_RATE } from "../../grid.js";
import { DOUBLE_RATE } from "./filters.js";
import { LANES } from "./fourier.js";
import { type ResamplerKernels, resamplerKernels } from "./kernels.js";
import { type Plan, planFor } from "./plan.js";

type Emit = (samples: Float32Array) => void;

export interface Resampler {
  write(samples: Float32Array): void;
  end(): void;
}

export function resampledLength(length: number, rate: number): number {
  return Math.ceil((length * SAMPLE_RATE) / rate);
}

/** The last few to finish. Tracks share a rate or two, and then a memory and a set of filters for each serve them all. */
const idle: TwoStages[] = [];
const MOST_IDLE = 3;

/** `emit` gets the output in pieces, each of which is overwritten by the next. */
export async function openResampler(rate: number, emit: Emit): Promise<Resampler> {
  if (rate === SAMPLE_RATE) return { write: emit, end: () => {} };
  const place = idle.findIndex(({ plan }) => plan.rate === rate);
  const [reused] = place < 0 ? [] : idle.splice(place, 1);
  const stages = reused ?? (await build(planFor(rate)));
  stages.begin();
  return {
    write: (samples) => stages.write(samples, emit),
    end: () => {
      stages.end(emit);
      if (idle.push(stages) > MOST_IDLE) idle.shift();
    },
  };
}

async function build(plan: Plan): Promise<TwoStages> {
  const workspace = new Workspace(4 * (plan.inputLength + plan.phases * plan.taps + (3 * LANES + 3) * plan.size));
  return new TwoStages(plan, workspace, await resamplerKernels(plan.taps).open(workspace));
}

class TwoStages {
  private readonly input: Float32Array;
  private readonly doubled: Float32Array;
  private readonly rows: Float32Array;
  private readonly output: Float32Array;
  private readonly filters: Float32Array;
  private readonly turns: Float32Array;
  private readonly gains: Float32Array;
  /** How much of `input` is filled. At first it is the silence before the signal. */
  private held = 0;
  private taken = 0;
  private emitted = 0;

  constructor(
    readonly plan: Plan,
    workspace: Workspace,
    private readonly kernels: ResamplerKernels,
  ) {
    this.input = workspace.floats(plan.inputLength);
    this.doubled = workspace.floats(plan.doubledLength);
    this.rows = workspace.floats(LANES * plan.size);
    this.output = workspace.floats((LANES * plan.hop) / 2);
    this.filters = workspace.floats(plan.phases * plan.taps);
    this.turns = workspace.floats(2 * plan.size);
    this.gains = workspace.floats(plan.size);
    this.fillTables();
  }

  begin(): void {
    this.taken = 0;
    this.emitted = 0;
    this.held = -this.position().first;
    this.input.fill(0);
  }

  write(samples: Float32Array, emit: Emit): void {
    this.taken += samples.length;
    for (let used = 0; used < samples.length; ) {
      const piece = samples.subarray(used, used + this.input.length - this.held);
      this.input.set(piece, this.held);
      this.held += piece.length;
      used += piece.length;
      if (this.held === this.input.length) emit(this.convert(this.output.length));
    }
  }

  end(emit: Emit): void {
    const length = resampledLength(this.taken, this.plan.rate);
    while (this.emitted < length) {
      this.input.fill(0, this.held);
      emit(this.convert(Math.min(this.output.length, length - this.emitted)));
    }
  }

  /** The first input sample that the next output needs, and the filter to begin with. */
  private position(): { first: number; phase: number } {
    const { step, phases, sharp, gentle } = this.plan;
    const steps = (2 * this.emitted - sharp.reach) * step;
    const whole = Math.floor(steps / phases);
    return { first: whole - gentle.reach + 1, phase: steps - whole * phases };
  }

  private convert(count: number): Float32Array {
    const { kernels, input, doubled, output, filters } = this;
    const { rate, phases, step, size, hop, gentle, sharp } = this.plan;
    const [rows, turns] = [this.rows.byteOffset, this.turns.byteOffset];
    const { first, phase } = this.position();
    let blocks = input.byteOffset + 4 * (gentle.reach - 1);
    if (rate !== DOUBLE_RATE) {
      blocks = doubled.byteOffset;
      kernels.interpolate(input.byteOffset, blocks, doubled.length, filters.byteOffset, phases, step, phase);
    }
    kernels.gather(blocks, rows, size, hop);
    kernels.forward(rows, size, turns, size);
    kernels.fold(rows, size, this.gains.byteOffset);
    kernels.backward(rows, size / 2, turns, size);
    kernels.scatter(output.byteOffset, rows + (sharp.reach / 2) * LANES * 4, hop / 2, hop / 2);
    this.emitted += count;
    const advance = this.position().first - first;
    input.copyWithin(0, advance);
    this.held = input.length - advance;
    return output.subarray(0, count);
  }

  private fillTables(): void {
    const { gentle, sharp, taps, phases, size } = this.plan;
    for (let at = 0; at < this.filters.length; at++) {
      this.filters[at] = gentle.weight((at % taps) - gentle.reach + 1 - Math.floor(at / taps) / phases);
    }
    for (let k = 0; k < size; k++) {
      this.turns[2 * k] = Math.cos((2 * Math.PI * k) / size);
      this.turns[2 * k + 1] = Math.sin((2 * Math.PI * k) / size);
    }
    for (let n = -sharp.reach; n <= sharp.reach; n++) this.rows[((n + size) % size) * LANES] = sharp.weight(n) / size;
    this.kernels.forward(this.rows.byteOffset, size, this.turns.byteOffset, size);
    for (let k = 0; k < size; k++) this.gains[k] = this.rows[k * LANES] as number;
  }
}
