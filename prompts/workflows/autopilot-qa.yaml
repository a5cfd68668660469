# The autopilot tests what was claimed of merged work.
start: work
on_message: work

steps:
  work:
    agent: autopilot-qa
    label: Testing the latest claims
    status: verifying
    progress: 40
    next: end
