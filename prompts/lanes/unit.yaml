# What each unit of a swarm goes through.
start: preflight
on_message: work
on_query: answer

steps:
  preflight:
    action: preflight
    label: Pre-flight
    status: executing
    progress: 0
    next:
      ready: work
      rejected: { to: oversee, times: 2, after: help }

  work:
    agent: member
    label: Working
    status: executing
    progress: 20
    next:
      done: check
      # Attempt 2 is the same agent's, 3 has the senior's advice, 4 the overseer's new plan, and 5 the person's word.
      failed: &ladder
        to: work
        times: 1
        counter: failures
        after:
          to: advise
          times: 2
          counter: failures
          after: { to: oversee, times: 3, counter: failures, after: help }

  check:
    action: check
    label: Checking the unit
    status: verifying
    progress: 60
    next: { passed: integrate, failed: *ladder }

  integrate:
    action: integrate
    label: Merging and checking
    status: verifying
    progress: 80
    next:
      merged: end
      failed: *ladder
      # Many units may meet in one shared file, and each that lands first costs the others a round.
      first_writer_wins: { to: work, times: 10, after: help }
      merge_required: { to: merge, times: 10, after: help }
      escalate: { to: advise, times: 9, after: { to: oversee, times: 1, counter: rulings, after: help } }

  merge:
    agent: merger
    label: Resolving a conflict
    status: executing
    progress: 70
    next: { done: check, failed: *ladder }

  advise:
    agent: senior
    label: The senior advises
    status: executing
    progress: 30
    next: work

  oversee:
    agent: overseer-replan
    label: The overseer replans
    status: planning
    progress: 30
    next: { planned: replan, failed: help }

  replan:
    action: replan
    label: Replanning
    status: planning
    progress: 30
    next:
      revised: preflight
      split: end
      invalid: { to: oversee, times: 2, after: help }

  help:
    ask: help
    label: Your help
    progress: 30
    next: preflight

  answer:
    agent: senior
    label: The senior answers
    status: executing
    progress: 50
    next: end
