# Split the work into units, build them side by side, prove the whole, review it against the goal, deliver.
start: plan
on_message: mend

steps:
  plan:
    agent: overseer
    label: Splitting the work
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
    next: units

  units:
    each: unit
    label: Building the units
    status: executing
    progress: 35
    next:
      done: prove
      # A review has found fault with files that are no unit's.
      unassigned: mend
      invalid:
        to: plan
        times: 2
        after:
          fail: stuck
          message: The plan can't be made into units. See whether a hook changes it, then resume the task.

  # One agent, on the merged files, for what concerns the whole.
  mend:
    agent: integrator
    label: Mending the whole
    status: executing
    progress: 55
    next: prove

  prove:
    action: prove
    label: Proving the whole
    status: verifying
    progress: 70
    next:
      failed:
        to: mend
        times: 2
        after:
          fail: proof_failed
          message: The proof still fails after 3 attempts. Send a message with a hint, or resume the task for 3 more.
      still_failing: { to: mend, times: 1, after: review }
      else: review

  review:
    agent: overseer-review
    label: Reviewing against the goal
    status: verifying
    progress: 80
    next:
      approved: accept
      rejected: { to: units, times: 2, after: arbitrate }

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
