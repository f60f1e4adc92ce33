/** Where users' images go, and what their Dockerfiles are built with. */
import * as gcp from "@pulumi/gcp";
import { onProject, type Target } from "../plan/grants.js";
import { IMAGE_BUILDER, imageRepository } from "../plan/names.js";
import { createIdentity } from "./identities.js";
import type { Site } from "./site.js";
import { createBucket, DISPOSABLE } from "./storage.js";

/** A run removes the context that it staged. This is for a run that was killed, and outlasts the longest queue. */
const STAGED_DAYS = 2;

export function createImageBuilding(site: Site): void {
  const { settings, plan, labels } = site;
  const { project, region: location, images } = settings;
  if (!images) return;

  // It is apart from the functions' own repository, so that no Dockerfile can change what a function runs.
  const repository: Target = { kind: "repository", name: imageRepository(settings) };
  const args = { project, location, labels, repositoryId: repository.name, format: "DOCKER" };
  // Pipelines elsewhere name these images by digest.
  site.own(repository, new gcp.artifactregistry.Repository(repository.name, args, { ...site.after(), protect: true }));
  if (!plan.functions.some(({ uses }) => uses.includes("builds"))) return;

  const lifecycleRules = [{ action: { type: "Delete" }, condition: { age: STAGED_DAYS } }];
  createBucket(site, images.bucket, { ...DISPOSABLE, lifecycleRules });
  const { account } = createIdentity(site, IMAGE_BUILDER, "Builds users' Dockerfiles", [
    { role: "roles/storage.objectViewer", on: { kind: "bucket", name: images.bucket }, reason: "Reads the context" },
    { role: "roles/artifactregistry.writer", on: repository, reason: "Pushes the image" },
    { role: "roles/logging.logWriter", on: onProject(settings), reason: "Writes the build's log" },
  ]);
  site.own({ kind: "account", name: images.builder }, account);
}
