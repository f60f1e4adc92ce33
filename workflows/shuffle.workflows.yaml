# TFRecords in, the same records out in one global random order. The build appends main.yaml and shared.yaml.
shuffle:
  params: [job]
  steps:
    # The second round has work only if a plain file turns out to have been cut inside a record.
    - read_the_input:
        for:
          value: round
          range: [1, 2]
          steps:
            - plan:
                call: run_step
                args:
                  job: ${job}
                  name: shuffle-plan
                  round: ${round}
                result: planned
            - stop_when_read:
                switch:
                  - condition: ${planned.stage == null}
                    next: break
            - scatter:
                call: await_tasks
                args:
                  job: ${job}
                  stage: ${planned.stage}
    # A very large input has a merge pass before the sort, and --drop-duplicates has a count pass.
    - sort_the_ranges:
        for:
          value: round
          range: [1, 3]
          steps:
            - plan_ranges:
                call: run_step
                args:
                  job: ${job}
                  name: shuffle-plan-ranges
                  round: ${round}
                result: ranges
            - sort:
                call: await_tasks
                args:
                  job: ${job}
                  stage: ${ranges.stage}
            - stop_when_sorted:
                switch:
                  - condition: ${ranges.stage == "sort"}
                    next: break
    - plan_shards:
        call: run_step
        args:
          job: ${job}
          name: shuffle-plan-shards
    - write_shards:
        call: await_tasks
        args:
          job: ${job}
          stage: shards
    - write_config:
        call: run_step
        args:
          job: ${job}
          name: shuffle-write-config
