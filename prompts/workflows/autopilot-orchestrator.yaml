# The autopilot's orchestrator says what is to become of an item that fell short.
start: work
on_message: work

steps:
  work:
    agent: autopilot-orchestrator
    label: Weighing a setback
    status: planning
    progress: 40
    next: end
