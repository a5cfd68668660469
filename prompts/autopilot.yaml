# The autopilot's seven agents. docs/autopilot.md lists what each one's pass criteria may name.

orchestrator:
  workflow: autopilot-orchestrator
  pass:
    - when: size(note) >= 20
      message: Say in note what the agent should try, or what the person must decide.

ideation:
  workflow: autopilot-ideation
  pass:
    - when: size(summary) >= 40
      message: The summary is too short to write a spec from. Say who needs what, and why.

spec:
  workflow: autopilot-spec
  pass:
    - when: cites_idea
      message: The spec does not cite its idea. Name the idea's id in the text.
    - when: '"problem statement" in sections'
      message: There is no text under a heading "Problem Statement".
    - when: '"requirements" in sections && requirements > 0'
      message: 'There is no heading "Requirements" with a list such as "- R1: ...".'
    - when: unnumbered_requirements == 0
      message: Each requirement needs an id of its own, such as R1, at the start of its list item.
    - when: '"acceptance criteria" in sections && checkboxes >= 3'
      message: There is no heading "Acceptance Criteria" with at least 3 checkboxes, each as "- [ ] ...".

task:
  workflow: autopilot-task
  pass:
    - when: unlinked_requirements == 0
      message: Every requirement must be covered by an item.
    - when: items_without_checks == 0
      message: Every item needs at least one command under checks.

build:
  workflow: task
  pass:
    - when: verdict != "failed" && verdict != "unchecked"
      message: The engine's proof did not hold.
    - when: checks_pass || !has_own_checks
      message: The item's own checks do not all pass.
    - when: changed_files > 0 || has_own_checks || is_recurring
      message: No file was changed, and no check shows that the item was done already.

research:
  workflow: autopilot-research
  pass:
    - when: sources > 0
      message: Cite at least one page that you have read.
    - when: unread_sources == 0
      message: Cite only pages that you have opened with web_read.
    - when: misquoted_sources == 0
      message: Each quote must be words of its page, as they stand there.

qa:
  workflow: autopilot-qa
  pass:
    - when: claims_without_evidence == 0
      message: Give evidence for each claim, whether it holds or not.
