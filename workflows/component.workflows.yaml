# A typed function or a Dockerfile in, an image and a pipeline step out. The build appends main.yaml and shared.yaml.
component:
  params: [job]
  steps:
    # claim-run has compiled the source, to learn whether it has changed. This step answers "pending" while Cloud Build
    # works, and does nothing when no image is asked for.
    - build_image:
        call: run_step
        args:
          job: ${job}
          name: component-build-image
    - write_files:
        call: run_step
        args:
          job: ${job}
          name: component-write-files
