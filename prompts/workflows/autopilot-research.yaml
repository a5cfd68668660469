# The autopilot answers a question from the web.
start: work
on_message: work

steps:
  work:
    agent: autopilot-research
    label: Researching
    status: planning
    progress: 40
    next: end
