# The autopilot makes backlog items of a spec.
start: work
on_message: work

steps:
  work:
    agent: autopilot-task
    label: Making the backlog
    status: planning
    progress: 40
    next: end
