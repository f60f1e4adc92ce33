import fc from "fast-check";
import { assert, describe, expect, it } from "vitest";
import {
  dependents,
  emptyModel,
  floatsOf,
  GraphBuilder,
  type Model,
  openSession,
  prune,
  readModel,
  writeModel,
} from "../../shared/onnx/index.js";
import { field, graphPart, integer } from "./wire.js";

const start = () => emptyModel([{ name: "x", type: 1, shape: ["batch", 2] }]);

async function read(...parts: Uint8Array[]) {
  const model = await readModel(Buffer.concat(parts));
  assert(model);
  return model;
}

async function run(model: Model) {
  const session = await openSession(await writeModel(model));
  const { y } = await session.run({ x: { dims: [1, 2], data: Float32Array.of(-4, 3) } });
  await session.close();
  return [...floatsOf(y)];
}

function leaky() {
  const graph = new GraphBuilder({ ...start(), metadata: { note: "größe" } });
  const shifted = graph.node("Add", ["x", graph.constant(Float32Array.of(2, 1), [2])]);
  return graph.finish([{ name: "y", from: graph.node("LeakyRelu", [shifted], { alpha: { float: 0.25 } }) }]);
}

describe("reading and writing", () => {
  it("gives back the same bytes, and a model that still runs", async () => {
    const bytes = await writeModel(leaky());
    const model = await read(bytes);
    expect(model).toMatchObject({ metadata: { note: "größe" }, inputs: [{ name: "x", shape: ["batch", 2] }] });
    expect(Buffer.from(await writeModel(model)).equals(bytes)).toBe(true);
    expect(await run(model)).toEqual([-0.5, 4]);
  });

  it("keeps what it does not look into", async () => {
    const node = field(1, field(2, "z"), field(3, "node name"), field(4, "Op"), field(5, field(4, "text attribute")));
    const weights = field(5, field(8, "w"), field(10, "doubles!"), field(99, "future field"));
    const extras = [graphPart(node, weights, field(10, "graph doc")), field(2, "producer"), field(25, "function")];
    const written = Buffer.from(await writeModel(await read(await writeModel(leaky()), ...extras))).toString("latin1");
    for (const text of [
      "node name",
      "text attribute",
      "doubles!",
      "future field",
      "graph doc",
      "producer",
      "function",
    ]) {
      expect(written).toContain(text);
    }
  });

  it("does not take an old file's constants for inputs", async () => {
    const listed = graphPart(field(5, field(8, "w")), field(11, field(1, "w")));
    const model = await read(await writeModel(leaky()), listed, integer(1, 3));
    expect(model.irVersion).toBe(3);
    expect(model.inputs.map(({ name }) => name)).toEqual(["x"]);
  });

  it("reads int8 weights that are stored as integers", async () => {
    const minusOne = Buffer.from("ffffffffffffffffff01", "hex");
    const weights = field(5, integer(1, 2), integer(2, 3), field(5, minusOne, Buffer.of(7)), field(8, "w"));
    const model = await read(await writeModel(start()), graphPart(weights));
    expect(model.constants[0]?.values).toEqual(Int8Array.of(-1, 7));
  });

  it("finds no model in other bytes, or in half a model", async () => {
    const whole = await writeModel(leaky());
    for (const bytes of [Buffer.alloc(0), Buffer.from("<html>Not found</html>"), whole.subarray(0, 60)]) {
      expect(await readModel(bytes)).toBeUndefined();
    }
  });
});

describe("editing", () => {
  it("prunes the nodes and constants that an output does not need", () => {
    const graph = new GraphBuilder(start());
    const kept = graph.node("Mul", ["x", graph.scalar(2)]);
    const model = prune(graph.finish([{ name: graph.node("Add", [kept, graph.scalar(1)]) }]), [{ name: kept }]);
    expect(model.nodes.map(({ op }) => op)).toEqual(["Mul"]);
    expect(model.constants.map(({ values }) => values?.[0])).toEqual([2]);
  });

  it("keeps a tensor that only a subgraph uses", async () => {
    const branch = field(6, field(1, field(1, "y"), field(2, "inner"), field(4, "Identity")));
    const choice = graphPart(field(1, field(2, "z"), field(4, "If"), field(5, field(1, "then_branch"), branch)));
    const model = prune(await read(await writeModel(leaky()), choice), [{ name: "z" }]);
    expect(model.nodes.map(({ op }) => op)).toEqual(["Add", "LeakyRelu", "If"]);
  });

  it("gives an output a name that an inner tensor had", async () => {
    const graph = new GraphBuilder(leaky());
    expect(await run(graph.finish([{ name: "y", from: graph.node("Neg", ["y"]) }]))).toEqual([0.5, -4]);
  });

  it("does not count a shape as following from values", () => {
    const graph = new GraphBuilder(start());
    const reshaped = graph.node("Reshape", ["x", graph.node("Shape", ["x"])]);
    expect([...dependents(graph.finish([{ name: reshaped }]), "x")]).toEqual(["x", reshaped]);
  });
});

it("reads back any names, shapes, weights and metadata that it wrote", () => {
  const name = fc.string({ unit: "grapheme", minLength: 1 });
  const shape = fc.array(fc.oneof(fc.integer({ min: 1 }), name), { maxLength: 4 });
  const parts = fc.record({ name, shape, metadata: fc.dictionary(name, name), values: fc.int8Array({ minLength: 1 }) });
  const property = fc.asyncProperty(parts, async ({ name, shape, metadata, values }) => {
    const inputs = [{ name, type: 1, shape }];
    const constants = [{ name: `${name}.w`, dims: [values.length], values }];
    const nodes = [{ op: "Add", inputs: [name, `${name}.w`], outputs: [`${name}.y`] }];
    const bytes = await writeModel({ ...emptyModel(inputs), metadata, constants, nodes });
    const model = await read(bytes);
    expect(model).toMatchObject({ inputs, metadata, constants, nodes });
    expect(Buffer.from(await writeModel(model))).toEqual(Buffer.from(bytes));
  });
  return fc.assert(property, { seed: 1, numRuns: 50 });
});
