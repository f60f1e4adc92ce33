# A manifest in, train, validation and test TFRecords out. The build appends main.yaml and shared.yaml.
split:
  params: [job]
  steps:
    - assign_splits:
        call: run_step
        args:
          job: ${job}
          name: split-assign-splits
        result: assigned
    - encode_batches:
        call: await_tasks
        args:
          job: ${job}
          stage: ${assigned.stage}
    - write_indexes:
        call: run_step
        args:
          job: ${job}
          name: split-write-indexes
