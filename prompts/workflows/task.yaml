# Plan, change, prove, review, verify, deliver.
start: plan
on_message: execute

steps:
  plan:
    agent: planner
    label: Planning
    status: planning
    progress: 10
    on_message: plan
    next: approve

  approve:
    ask: plan
    when: mode == "plan"
    label: Approving the plan
    progress: 20
    on_message: plan
    next: execute

  execute:
    agent: executor
    label: Making the change
    status: executing
    progress: 35
    next: prove

  prove:
    action: prove
    label: Running the checks
    status: verifying
    progress: 60
    next:
      failed:
        to: execute
        times: 2
        after:
          fail: proof_failed
          message: The proof still fails after 3 attempts. Send a message with a hint, or resume the task for 3 more.
      still_failing: { to: execute, times: 1, after: review }
      else: review

  review:
    agent: reviewer
    label: Reviewing the change
    status: verifying
    progress: 70
    next:
      approved: verify
      rejected: { to: execute, times: 2, counter: refusals, after: arbitrate }

  verify:
    agent: verifier
    label: Verifying the claims
    status: verifying
    progress: 80
    next:
      verified: accept
      refuted: { to: execute, times: 2, counter: refusals, after: arbitrate }

  # The agents have disagreed three times, so a person decides whether or not a review was asked for.
  arbitrate:
    ask: review
    label: Your decision
    progress: 90
    next: deliver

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
