import type { Target } from "../../infra/plan/grants.js";
import type { Binding } from "../../infra/resources/site.js";
import type { GraphResource } from "./mocks.js";

/** Member, role, target and condition are read from the resource itself. The component adds the last two fields. */
export interface GraphBinding {
  /** As serviceAccount:EMAIL or user:EMAIL. */
  member: string;
  role: string;
  on: Target;
  condition?: string;
  reason: string | undefined;
  agentsOnly: boolean;
}

type Inputs = GraphResource["inputs"];

const TARGETS: Record<string, (inputs: Inputs) => Target> = {
  "gcp:projects/iAMMember:IAMMember": ({ project }) => ({ kind: "project", name: project }),
  "gcp:storage/bucketIAMMember:BucketIAMMember": ({ bucket }) => ({ kind: "bucket", name: bucket }),
  "gcp:pubsub/topicIAMMember:TopicIAMMember": ({ topic }) => ({ kind: "topic", name: topic }),
  "gcp:pubsub/subscriptionIAMMember:SubscriptionIAMMember": (it) => ({ kind: "subscription", name: it.subscription }),
  "gcp:cloudrunv2/serviceIamMember:ServiceIamMember": ({ name }) => ({ kind: "function", name }),
  "gcp:artifactregistry/repositoryIamMember:RepositoryIamMember": (it) => ({ kind: "repository", name: it.repository }),
  "gcp:serviceaccount/iAMMember:IAMMember": (it) => ({ kind: "account", name: it.serviceAccountId.split("/").at(-1) }),
  "gcp:bigquery/datasetAccess:DatasetAccess": (it) => ({ kind: "dataset", name: `${it.project}.${it.datasetId}` }),
};

export function bindingsIn(resources: GraphResource[], declared: readonly Binding[]): GraphBinding[] {
  return resources
    .filter(({ inputs }) => "role" in inputs)
    .map(({ type, name, inputs }) => {
      const target = TARGETS[type];
      if (!target) throw new Error(`${name} grants a role through ${type}, which the tests do not know`);
      const note = declared.find(({ resource }) => resource === name);
      return {
        member: inputs.member ?? `serviceAccount:${inputs.userByEmail}`,
        role: inputs.role,
        on: target(inputs),
        condition: inputs.condition?.expression,
        reason: note?.reason,
        agentsOnly: note?.agentsOnly ?? false,
      };
    });
}
