import { baseName } from "../../../shared/locations/index.js";
import { html, type Section } from "../../../shared/report/index.js";
import { shellWord } from "../../../shared/summary/index.js";
import { FILES } from "../files.js";
import type { ReportContents } from "./contents.js";

/** What lies beside the report, and what to do with it. */
export function filesSection({ outcome: { status, outputs, counts }, request }: ReportContents): Section {
  const version = `models/${outputs.version}`;
  const files = [
    outputs.model && [`${version}/`, "The model."],
    [FILES.dataset, "Each image's split, file and label, in the form that Vertex AI imports."],
    ["images/", "The dataset's images, in a folder for each class."],
    counts.spare > 0 && ["spares/", "The spare images."],
    [FILES.provenance, "Where each image came from, and its label as you spell it."],
    [FILES.dropped, "Every row that could not be used, with the reason."],
  ].filter((file) => Array.isArray(file));
  const folder = baseName(request.out ?? "");
  const model = status === "succeeded" ? folder : `${folder}/${version}`;
  return {
    title: "Using the results",
    body: html`<p>These are beside this page, in the folder ${folder}.</p>
      <dl>${files.map(([name, meaning]) => html`<dt><code>${name}</code></dt><dd>${meaning}</dd>`)}</dl>
      ${
        outputs.model?.endsWith(".onnx") &&
        html`<p>To ${status === "succeeded" ? "classify" : "try this model all the same on"} a folder of new photos, and get the answers as a spreadsheet:</p>
        <pre>trainyard predict ${shellWord(model.replace(/^-/, "./-"))} new-photos --csv answers.csv</pre>`
      }`,
  };
}
