import type { Team, Workspace } from "../../../shared/wasm/index.js";
import { type Eigen, symmetricEigen } from "./eigen.js";
import type { DenseKernels } from "./kernels/dense.js";

/** The Gram matrix is summed in this many parts, in a fixed order, whatever the threads. */
const PARTS = 32;
export const ROW_STRIDE = 2048;

/** Arithmetic on a workspace's matrices of `rows` by `width`. */
export class Dense {
  private readonly parts: Float64Array;
  private readonly square: Float32Array;

  static bytes(width: number): number {
    return (8 * PARTS + 4) * width * width;
  }

  constructor(
    workspace: Workspace,
    private readonly team: Team<DenseKernels>,
    private readonly rows: number,
    private readonly width: number,
  ) {
    this.parts = workspace.allocate(Float64Array, PARTS * width * width);
    this.square = workspace.floats(width * width);
  }

  /** The eigenvalues and eigenvectors of MᵀM. */
  async axes(matrix: Float32Array): Promise<Eigen> {
    const { rows, width } = this;
    const stride = Math.max(ROW_STRIDE, Math.ceil(rows / PARTS));
    const parts = this.parts.subarray(0, Math.ceil(rows / stride) * width * width).fill(0);
    await this.team.spread("gram", rows, stride, [matrix, parts, stride]);
    const gram = new Float64Array(width * width);
    for (let i = 0; i < width; i++) {
      for (let j = i; j < width; j++) {
        let total = 0;
        for (let at = i * width + j; at < parts.length; at += gram.length) total += parts[at] as number;
        gram[i * width + j] = gram[j * width + i] = total;
      }
    }
    return symmetricEigen(gram, width);
  }

  /** Writes the rows' coordinates along the axes, each times its scale. */
  project(input: Float32Array, { vectors }: Eigen, scales: number[], output = input): Promise<void> {
    return this.multiply(input, output, (i, axis) => (vectors[axis]?.[i] as number) * (scales[axis] as number));
  }

  /** Undoes `project`, given the reciprocals of its scales. */
  restore(matrix: Float32Array, { vectors }: Eigen, scales: number[]): Promise<void> {
    return this.multiply(matrix, matrix, (axis, i) => (vectors[axis]?.[i] as number) * (scales[axis] as number));
  }

  private multiply(
    input: Float32Array,
    output: Float32Array,
    entry: (row: number, column: number) => number,
  ): Promise<void> {
    const { square, width } = this;
    for (let at = 0; at < square.length; at++) square[at] = entry(Math.floor(at / width), at % width);
    return this.team.spread("multiply", this.rows, ROW_STRIDE, [input, square, output]);
  }
}
