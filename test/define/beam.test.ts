import { expect, it } from "vitest";
import { refuseBeamFlag, withoutRunner } from "../../shared/beam/index.js";
import { parseRequest } from "../../shared/define/requests.js";
import { A } from "../simulation/toy/index.js";
import { toy } from "../simulation/toy/pipeline.js";

const parse = (options: object) =>
  parseRequest([{ ...toy, translate: withoutRunner, refuseFlag: refuseBeamFlag }], { ...A, ...options }).request;

it("takes the direct runner to ask for nothing", () => {
  expect(parse({ runner: "DirectRunner" })).toEqual(parse({}));
});

it.each([
  [{ runner: "DataflowRunner" }, "--runner=DataflowRunner is Beam's", "--cloud"],
  [{ temp_location: "gs://a/b" }, "--temp-location is Beam's", "--cloud"],
  [{ direct_num_workers: 0 }, "--direct-num-workers is Beam's", "--workers"],
  [{ sufix: "!" }, "--sufix is not an option", "--suffix"],
])("explains %j", (options, message, fix) => {
  expect(() => parse(options)).toThrow(
    expect.objectContaining({ message: expect.stringContaining(message), fix: expect.stringContaining(fix) }),
  );
});
