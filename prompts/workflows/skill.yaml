# Interview a person, and make a tested skill of what they know. The steps are listed in their order.
start: research-orchestrator
on_message: generate-skill

steps:
  research-orchestrator:
    agent: research-orchestrator
    label: Research
    status: planning
    progress: 5
    on_message: research-orchestrator
    next: answers

  answers:
    ask: answers
    label: Your answers
    progress: 15
    on_message: answer-evaluator
    next: { approved: answer-evaluator, overruled: detailed-research }

  answer-evaluator:
    agent: answer-evaluator
    label: Evaluation
    status: planning
    progress: 25
    on_message: answer-evaluator
    next: { unready: answers, else: detailed-research }

  detailed-research:
    agent: detailed-research
    label: Detailed research
    status: planning
    progress: 35
    on_message: detailed-research
    next: { settled: confirm-decisions, else: more-answers }

  more-answers:
    ask: answers
    label: Your further answers
    progress: 45
    on_message: answer-evaluator-again
    next: { approved: answer-evaluator-again, overruled: confirm-decisions }

  answer-evaluator-again:
    agent: answer-evaluator
    label: Second evaluation
    status: planning
    progress: 55
    on_message: answer-evaluator-again
    next: { unready: more-answers, else: confirm-decisions }

  confirm-decisions:
    agent: confirm-decisions
    label: Decisions
    status: planning
    progress: 60
    on_message: confirm-decisions
    next: confirmation

  confirmation:
    ask: decisions
    label: Your confirmation
    progress: 65
    on_message: confirm-decisions
    next: generate-skill

  generate-skill:
    agent: generate-skill
    label: Writing the skill
    status: executing
    progress: 75
    next: validate-skill

  validate-skill:
    agent: validate-skill
    label: Validation
    status: verifying
    progress: 85
    next: evidence

  evidence:
    action: try_skill
    label: Evidence
    status: verifying
    progress: 95
    next:
      failed: { to: generate-skill, times: 1, after: end }
      else: end
