# Where every pipeline's workflow starts. The build puts in the name of the pipeline's own subworkflow.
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
                call: PIPELINE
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
