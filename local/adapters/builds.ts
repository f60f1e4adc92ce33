import { InputError } from "../../shared/errors/index.js";
import type { Builds } from "../../shared/ports/builds.js";

async function refuse(): Promise<never> {
  throw new InputError("needs-cloud", "Cloud Build cannot be used from a run on one machine", {
    fix: 'Submit the request to a deployed stack with "trainyard run --cloud".',
  });
}

export const noBuilds: Builds = {
  isStaged: refuse,
  stage: refuse,
  unstage: refuse,
  find: refuse,
  create: refuse,
  state: refuse,
  cancel: refuse,
  logTail: refuse,
};
