# Labelled images in, a balanced dataset and a classifier out. The build appends main.yaml and shared.yaml.
images:
  params: [job]
  steps:
    - undeploy_if_asked:
        call: run_step
        args:
          job: ${job}
          name: images-undeploy
        result: start
    - stop_if_undeployed:
        switch:
          - condition: ${start.undeployed}
            return: null
    - load_catalog:
        call: run_step
        args:
          job: ${job}
          name: images-load-catalog
        result: catalog
    - check_sample:
        call: run_step
        args:
          job: ${job}
          name: images-check-sample
    - preview_only:
        switch:
          - condition: ${catalog.dryRun}
            steps:
              - preview:
                  call: run_step
                  args:
                    job: ${job}
                    name: images-preview
              - previewed:
                  return: null
    # sample-images asks for no more than 12 rounds of fetching, and the 13th call finds nothing to do.
    - fill_the_sample:
        for:
          value: round
          range: [1, 13]
          steps:
            - sample_images:
                call: run_step
                args:
                  job: ${job}
                  name: images-sample-images
                  round: ${round}
                result: sample
            - stop_when_full:
                switch:
                  - condition: ${sample.stage == null}
                    next: break
            - fetch_images:
                call: await_tasks
                args:
                  job: ${job}
                  stage: ${sample.stage}
    - write_csv:
        call: run_step
        args:
          job: ${job}
          name: images-write-csv
        result: dataset
    - skip_training:
        switch:
          - condition: ${not dataset.train}
            next: write_report
    # With AutoML, each of the next three steps answers "pending" until Vertex AI is done, and leaves no tasks.
    - create_dataset:
        call: run_step
        args:
          job: ${job}
          name: images-create-dataset
    - import_data:
        call: run_step
        args:
          job: ${job}
          name: images-import-data
        result: imported
    - skip_features:
        switch:
          - condition: ${imported.stage == null}
            next: train_model
    - extract_features:
        call: await_tasks
        args:
          job: ${job}
          stage: ${imported.stage}
    - train_model:
        call: run_step
        args:
          job: ${job}
          name: images-train-model
    - test_model:
        call: run_step
        args:
          job: ${job}
          name: images-test-model
        result: testing
    - skip_scoring:
        switch:
          - condition: ${testing.stage == null}
            next: evaluate
    - score_images:
        call: await_tasks
        args:
          job: ${job}
          stage: ${testing.stage}
    - evaluate:
        call: run_step
        args:
          job: ${job}
          name: images-evaluate
    - publish:
        call: run_step
        args:
          job: ${job}
          name: images-publish
        result: published
    - skip_deploying:
        switch:
          - condition: ${not published.deploy}
            next: write_report
    - deploy:
        call: run_step
        args:
          job: ${job}
          name: images-deploy
    - write_report:
        call: run_step
        args:
          job: ${job}
          name: images-write-report
