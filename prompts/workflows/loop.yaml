# A team takes turns until its closer signs off on a change that the proof does not fail.
start: work
on_message: work

steps:
  work:
    team: default-workflow
    agent: teammate
    closer: supervisor
    label: The team is at work
    status: executing
    progress: 30
    next: prove

  prove:
    action: prove
    label: Running the checks
    status: verifying
    progress: 70
    next:
      failed: work
      # A test that has always failed may be none of the goal's business, which only the person can say.
      still_failing: { to: work, times: 5, after: accept }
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
