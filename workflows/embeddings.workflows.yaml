# Groups and their items in, a gated index of similar items out. The build appends main.yaml and shared.yaml.
embeddings:
  params: [job]
  steps:
    - load:
        call: run_step
        args:
          job: ${job}
          name: embeddings-load
        result: loaded
    - choose_trainer:
        switch:
          - condition: ${loaded.inWarehouse}
            next: train_in_bigquery
    # Either trainer answers "pending" until it is done.
    - train:
        call: run_step
        args:
          job: ${job}
          name: embeddings-train
        next: export
    - train_in_bigquery:
        call: run_step
        args:
          job: ${job}
          name: embeddings-train-bqml
    - export:
        call: run_step
        args:
          job: ${job}
          name: embeddings-export
        result: exported
    # Vectors with an anomaly get no index, and are stored as a refused version.
    - skip_index:
        switch:
          - condition: ${not exported.sound}
            next: publish
    - build_index:
        call: run_step
        args:
          job: ${job}
          name: embeddings-build-index
    - publish:
        call: run_step
        args:
          job: ${job}
          name: embeddings-publish
    - write_report:
        call: run_step
        args:
          job: ${job}
          name: embeddings-write-report
