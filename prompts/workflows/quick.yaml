# The executor and the proof alone, for small changes.
start: execute
on_message: execute

steps:
  execute:
    agent: executor
    label: Making the change
    status: executing
    progress: 20
    next: prove

  prove:
    action: prove
    label: Running the checks
    status: verifying
    progress: 70
    next:
      failed:
        to: execute
        times: 2
        after:
          fail: proof_failed
          message: The proof still fails after 3 attempts. Send a message with a hint, or resume the task for 3 more.
      still_failing: { to: execute, times: 1, after: accept }
      else: accept

  accept:
    ask: review
    when: review || verdict == "disputed"
    label: Your review
    progress: 90
    next: deliver

  deliver:
    action: deliver
    label: Delivering
    status: verifying
    progress: 95
    next: { delivered: end, unproven: prove }
