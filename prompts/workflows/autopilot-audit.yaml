# The autopilot runs on its branch all that passed before. No model is called unless a person writes to the task.
start: audit
on_message: answer

steps:
  audit:
    action: audit
    label: Auditing the branch
    status: verifying
    progress: 50
    next: end

  answer:
    agent: autopilot-qa
    label: Answering your message
    status: verifying
    progress: 30
    next: audit
