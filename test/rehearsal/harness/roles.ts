/** Of each predefined role's permissions, those that a stand-in or the harness ever asks about. */

const named = (prefix: string, names: string) => names.split(" ").map((name) => `${prefix}.${name}`);

export const ROLES: Record<string, string[]> = {
  "roles/storage.objectViewer": named("storage.objects", "get list"),
  "roles/storage.objectCreator": named("storage.objects", "create"),
  "roles/storage.objectUser": named("storage.objects", "get list create delete update"),
  "roles/pubsub.publisher": ["pubsub.topics.publish"],
  "roles/pubsub.subscriber": ["pubsub.subscriptions.consume"],
  "roles/bigquery.jobUser": ["bigquery.jobs.create"],
  "roles/bigquery.dataViewer": [...named("bigquery.tables", "get getData list"), "bigquery.models.getData"],
  "roles/bigquery.dataEditor": [
    ...named("bigquery.tables", "get getData list create delete update updateData"),
    ...named("bigquery.models", "getData create updateData"),
  ],
  "roles/workflows.viewer": named("workflows.executions", "get list"),
  "roles/workflows.invoker": named("workflows.executions", "get list create cancel"),
  "roles/aiplatform.user": [
    ...named("aiplatform.datasets", "get list create import delete"),
    ...named("aiplatform.trainingPipelines", "get list create cancel"),
    ...named("aiplatform.endpoints", "get list create deploy undeploy delete"),
    ...named("aiplatform", "models.get modelEvaluations.list modelEvaluationSlices.list operations.list"),
  ],
  "roles/run.invoker": ["run.routes.invoke"],
  "roles/logging.logWriter": ["logging.logEntries.create"],
  "roles/logging.viewer": ["logging.logEntries.list"],
  "roles/artifactregistry.reader": ["artifactregistry.repositories.downloadArtifacts"],
  "roles/artifactregistry.writer": named("artifactregistry.repositories", "downloadArtifacts uploadArtifacts"),
  "roles/cloudbuild.builds.editor": named("cloudbuild.builds", "get list create update"),
  "roles/iam.serviceAccountUser": ["iam.serviceAccounts.actAs"],
  "roles/pubsub.serviceAgent": ["iam.serviceAccounts.getOpenIdToken"],
  "roles/workflows.serviceAgent": ["iam.serviceAccounts.getOpenIdToken"],
  "roles/cloudscheduler.serviceAgent": ["pubsub.topics.publish"],
  // It can read the project's own buckets too. Leaving that out holds the stack to what a bucket elsewhere would need.
  "roles/aiplatform.serviceAgent": [],
};

/** For a role, the narrower one that would do if none of its further permissions were ever used. */
export const NARROWER: Record<string, string> = {
  "roles/storage.objectUser": "roles/storage.objectViewer",
  "roles/bigquery.dataEditor": "roles/bigquery.dataViewer",
  "roles/workflows.invoker": "roles/workflows.viewer",
  "roles/artifactregistry.writer": "roles/artifactregistry.reader",
};
