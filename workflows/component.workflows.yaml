# A typed function or a Dockerfile in, an image and a pipeline step out. The build appends shared.yaml.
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
                call: component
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
