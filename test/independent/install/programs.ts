/** What a user of the installed package might write. */

export const LIBRARY_USER = `
import { predict, prepareDemo, run, TrainyardError } from "trainyard";

const { request, next } = await prepareDemo("images", "library", "tiny");
const { status } = await run(request, { workers: 1 });
const [, model, ...pictures] = next.command;
let predicted = false;
for await (const { predictions } of predict(model, pictures, { workers: 1 })) predicted = predictions.length > 0;
const error = await run({ pipeline: "images" }).catch((error) => error);
console.log(JSON.stringify({ status, predicted, refusal: error instanceof TrainyardError && error.kind }));
`;

/** A type that had been lost would be `any`, and leave one of the expected errors unmet. */
export const TYPED_USER = `
import { run } from "trainyard";
import { Trainyard } from "trainyard/infra";

const result = await run({ pipeline: "images", source: "photos", out: "results", seed: 1 });
result.status satisfies string;
// @ts-expect-error
result.status satisfies number;
// @ts-expect-error
await run({ pipeline: "images", source: "photos", out: "results", seed: "one" });

const { endpoints } = new Trainyard("trainyard", { project: "my-project", region: "us-central1" });
// @ts-expect-error
endpoints satisfies number;
// @ts-expect-error
new Trainyard("trainyard", { project: "my-project", region: 1 });
`;

export const PREVIEW = `
import { underMocks } from "./mocks.js";

globalThis.fetch = () => Promise.reject(new Error("This test downloads nothing"));
const { resources, result } = await underMocks(() => import("./index.js"));
console.log(JSON.stringify({ names: resources.map(({ name }) => name), settings: result.settings }));
`;
