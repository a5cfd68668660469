# The autopilot captures an idea.
start: work
on_message: work

steps:
  work:
    agent: autopilot-ideation
    label: Talking the idea through
    status: planning
    progress: 40
    next: end
