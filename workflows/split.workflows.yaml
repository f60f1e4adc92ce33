# A manifest in, train, validation and test TFRecords out. The build appends shared.yaml.
main:
  params: [request]
  steps:
    - claim_the_run:
        call: claim_run
        args:
          request: ${request}
        result: claimed
    - leave_unless_ours:
        switch:
          - condition: ${claimed.claim != "claimed"}
            return: ${claimed}
    - work:
        try:
          steps:
            - make_results:
                call: split
                args:
                  job: ${claimed.job}
            - commit:
                call: run_step
                args:
                  job: ${claimed.job}
                  name: commit
        except:
          as: error
          steps:
            - record_failure:
                call: fail_run
                args:
                  job: ${claimed.job}
                  error: ${error}
    - finish:
        call: run_step
        args:
          job: ${claimed.job}
          name: finish-run
        result: finished
    - done:
        return: ${finished}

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
