/**
 * The types that say more about a component's parameter than `number` or `string` does. They are known by their names,
 * so a file may also declare them itself.
 */

/** What Kubeflow Pipelines calls a file. */
export type ArtifactKind =
  | "Artifact"
  | "Dataset"
  | "Model"
  | "Metrics"
  | "ClassificationMetrics"
  | "SlicedClassificationMetrics"
  | "HTML"
  | "Markdown";

/** A whole number. For one beyond 2^53, use `bigint`. */
export type Integer = number;

/** The path of a file or folder that the function reads. */
export type InputFile<_Kind extends ArtifactKind = "Artifact"> = string;

/** The path at which the function must write a file or folder. The folder above it exists. */
export type OutputFile<_Kind extends ArtifactKind = "Artifact"> = string;

/** `InputFile`, as Kubeflow Pipelines spells it. */
export type InputPath<Kind extends ArtifactKind = "Artifact"> = InputFile<Kind>;

/** `OutputFile`, as Kubeflow Pipelines spells it. */
export type OutputPath<Kind extends ArtifactKind = "Artifact"> = OutputFile<Kind>;
