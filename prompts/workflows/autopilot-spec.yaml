# The autopilot makes a spec of an idea.
start: work
on_message: work

steps:
  work:
    agent: autopilot-spec
    label: Writing the spec
    status: planning
    progress: 40
    next: end
