# What a model is told about each tool. The fields' names and types come from protocol/tools.ts.
# Every request carries these words, so each one has to earn its place.

read:
  description: >-
    Read a text file. Each line comes after its number and a tab, which are not part of the file. A long file
    comes in pages of up to 2000 lines. To read several files, send the calls together.
  fields:
    path: Relative to the workspace root, as in every tool. A name, not a pattern.
    offset: First line to show, counting from 1.
    limit: Most lines to show.

list:
  description: List one folder, without its subfolders' contents. Folders end in "/".
  fields:
    path: "Default: the workspace root."

search:
  description: >-
    Search the contents of files with ripgrep. Gives up to 100 matches as path:line:text. Skips binary and
    git-ignored files.
  fields:
    pattern: Regular expression for one line. Escape literal ( [ { . with a backslash. Start with (?i) to ignore case.
    path: "File or folder to search. Default: the whole workspace."
    glob: Only files that match, such as "*.ts" or "src/**/*.py".

edit:
  description: >-
    Replace exact text in an existing file. Prefer it to write and to sed: every other byte stays as it is, and
    line endings are handled for you. If the text is not found, or is found more than once, nothing changes.
  fields:
    old_string: >-
      The text to replace, exactly as in the file, indentation included, without line numbers. Include just enough
      neighbouring lines to make it unique.
    new_string: What takes its place, literally. Empty deletes it.
    replace_all: Replace every occurrence.

write:
  description: >-
    Create a file, and any missing folders, or replace a whole file. To change part of a file, use edit. Build a
    very long file in steps: write its start, then add to it with edit.
  fields:
    content: The complete file. Never abbreviate with a comment such as "rest unchanged", as what you leave out is lost.

bash:
  description: >-
    Run a bash command in a sandbox, and get its output and exit code. Each call starts a new shell in the
    workspace root, so cd and variables do not carry over. There is no terminal and no input. The network reaches
    only allowed hosts, such as package registries. Long output is cut in the middle. Destructive commands (rm -rf
    on paths that git does not ignore, forced pushes, DROP TABLE) may be refused.
  fields:
    timeout: Seconds until it is killed. Default 120, at most 3600.
    background: For servers and watchers. Returns after a moment, with the path of a log, and leaves it running.

skill:
  description: Use one of the skills that your first message lists. It gives instructions, or does the work itself.
  fields:
    input: Only where the skill's description asks for it.

ask:
  description: >-
    Ask the person who gave the task, and wait for the answer, which may take hours. Use it only when the
    repository cannot tell you and a wrong guess would waste the work. Otherwise decide, and say what you assumed.
  fields:
    question: One question that stands on its own, with the options and the one you recommend.

message:
  description: >-
    Write to other agents of the swarm. After a query or a request to one of them, you wait up to 5 minutes for the
    answer.
  fields:
    to: A unit's id, "senior" for advice, or "all".
    type: query asks something, request asks for a change, notify only tells, and response answers.
    text: It must stand on its own, since they don't see your conversation.
    reply_to: The id of the mail that a response answers.

observe:
  description: Share something that you have found out and that would save other agents time. It reaches those it concerns.
  fields:
    pattern: What you ran into.
    approach: What you tried.
    files: The files or folders that it is about. Empty for the whole repository.
    success: Whether that worked.

progress:
  description: Record where your unit stands, for the person and for any agent that has to take over.
  fields:
    milestones: The titles of those that you have just reached.
    decisions: Choices that a successor should keep to, each with its reason.
    next_step: What you will do next.

publish:
  description: Announce a new or changed interface of your unit. The units that need it are told, and checked again.
  fields:
    name: As in your unit, if it is listed there.
    signature: Exactly how to use it now.

submit_plan_of_units:
  description: Hand in the units, which ends your turn. Each gets an agent of its own, which does not see your conversation.
  fields:
    summary: The design that all the units share, in a few sentences. Every agent reads it.
    steps: The units, at least one.
    steps.title: What the unit builds, in a few words.
    steps.files: The files and folders that only this unit may change, its tests included. No patterns.
    steps.risk: How likely the unit is to break something else.
    steps.id: A short name, such as "api".
    steps.dependsOn: The ids of units whose code this one needs before it can start.
    steps.description: All that its agent must know to build it.
    steps.tables: Database tables that it owns.
    steps.endpoints: Routes that it owns.
    steps.components: Components that it owns.
    steps.locks: Unowned files, or names of other things, that only one unit at a time may work on.
    steps.publishes: The interfaces that it offers to other units.
    steps.publishes.name: Unique in the plan.
    steps.publishes.signature: The exact declaration, and where it is.
    steps.needs: The names of other units' interfaces that it uses.
    steps.requires: Capabilities that its agent must have, from the team's list.
    steps.prefers: Capabilities that would help.
    steps.contextSize: The tokens that its agent must be able to hold, only if that is unusually many.
    steps.milestones: Two to five stages, by which its progress is shown.
    steps.milestones.title: What is true once it is reached.
    steps.milestones.weight: Its share of the unit's work.
    steps.checks: "Commands that test this unit alone. Default: the repository's checks, which run after the merge in any case."
    steps.agent: One of the team, only if it matters which.
    steps.model: thinking, coding, fast, or provider/model of the same provider, only to give a unit that has failed another model.
    risks: What could go wrong, and what you assumed. May be empty.

submit_plan:
  description: >-
    Hand in your plan, which ends your turn. A person may approve it, and another agent carries it out without
    seeing your conversation.
  fields:
    summary: What you found and the approach you chose, in a few sentences.
    steps: In order, at least one. Include the tests that will show that the change works.
    steps.title: What to change, and where, in one specific sentence.
    steps.files: Paths that the step creates, changes or deletes.
    steps.risk: How likely the step is to break something else.
    steps.id: A short name, needed only if another step depends on this one.
    steps.dependsOn: The ids of steps that must come first.
    risks: What could go wrong, and what you assumed. May be empty.
    preview: Only for a change to how web pages look. The person is shown each page before and after.
    preview.command: Starts the project's server.
    preview.pages: Paths, such as /cart.

submit_work:
  description: >-
    Hand in your work, which ends your turn. The files in the workspace are the change, so do not commit. Call it
    once you have run the checks, or when you can get no further.
  fields:
    summary: For the person, in a few sentences. What changed and why, and anything left undone or untested.
    claims: >-
      Each is one checkable statement about the result, which an independent verifier will test without seeing
      your conversation. Name the input or command and its outcome, as in "parse('') returns {} and no longer
      throws". Claim only what you saw to be true.
    learned: Up to 3 lasting facts about this repository that would have saved you time. Later tasks are shown them.

submit_review:
  description: >-
    Hand in your review, which ends your turn. A rejection sends your issues to the author, who does not see your
    conversation.
  fields:
    approved: False only if an issue must be fixed before the change is delivered.
    issues: Defects in the change that you confirmed in the code. At least one if you reject.
    issues.path: The file, relative to the workspace root.
    issues.message: What is wrong, when it shows, and how to fix it.
    issues.line: The line in the changed file.
    issues.severity: high, medium or low.
    suggestions: Optional improvements, which block nothing. May be empty.

submit_verdict:
  description: Hand in your verdict on the claims, which ends your turn. A claim that fails sends the work back.
  fields:
    claims: One entry for each claim that you were given, in the same order.
    claims.claim: The claim, word for word.
    claims.verified: True only if your own check showed that it holds.
    claims.evidence: The command that you ran and what it printed, or the file and lines that you read.

note:
  description: Keep one fact or decision for your own later turns. The newest 50 are shown to you at each turn.
  fields:
    text: One or two sentences that make sense by themselves.

sign_off:
  description: >-
    Declare the whole goal met, which ends your turn. The engine then runs the checks itself, and refuses the sign-off
    if they fail.
  fields:
    summary: For the person, in a few sentences. What was done, how you know that it works, and anything left undone.

web_search:
  description: Search the web. Gives up to 8 pages, each with its address, its title and a snippet.
  fields:
    query: A few words, as for a search engine.

web_read:
  description: Read a public web page as text, 20,000 characters at a time.
  fields:
    url: Its whole address, with http or https.
    offset: The character to start at.

submit_idea:
  description: Hand in the captured idea, which ends your turn. Another agent writes a spec from it alone.
  fields:
    title: A few words that name it.
    summary: Who needs what and why, what is in and out of scope, what the person decided, and what you assumed.
    research: Up to 3 questions to have answered from the web before the spec is written. Usually empty.

submit_spec:
  description: Hand in the spec, which ends your turn once the engine has accepted its form.
  fields:
    title: A few words that name it.
    markdown: The whole spec.

submit_backlog:
  description: Hand in the backlog, which ends your turn once the engine has accepted it.
  fields:
    items: Each is built, proved and merged by itself.
    items.key: A short name, by which other items depend on it.
    items.title: What to build, in one line.
    items.description: All that its builder needs, such as the files, the names to use and the tests to add.
    items.priority: Among the items that are ready, the highest goes first. 0 is usual.
    items.dependsOn: The keys of items that must be merged first.
    items.checks: Shell commands that fail today, and all pass once it is done.
    items.requirements: The ids of the requirements that it covers, such as R1.

submit_research:
  description: Hand in your answer, which ends your turn once the engine has found each quote in its page.
  fields:
    summary: The answer, and what is still uncertain.
    sources: The pages that it rests on.
    sources.url: The address that you gave to web_read.
    sources.title: The page's title.
    sources.quote: One passage of the page that supports the answer, word for word.

submit_qa:
  description: Hand in your report, which ends your turn. The project's owner reads it.
  fields:
    summary: How the latest work stands, in a few sentences.
    claims: One entry for each claim that you were given.
    claims.claim: The claim, word for word.
    claims.verified: True only if your own check showed that it holds.
    claims.evidence: The command that you ran and what it printed, or the file and lines that you read.
    recommendations: What the owner should do, a sentence each. May be empty.

submit_decision:
  description: Hand in your decision on the item, which ends your turn.
  fields:
    action: retry sends it back to its agent, and escalate asks the person.
    note: The hint for the agent, or the question for the person.

delegate:
  description: Have up to 6 sub-agents each answer one prompt, all at once. They have no tools, and see nothing but that prompt.
  fields:
    tasks: One for each sub-agent.
    tasks.name: A few words, under which its answer comes back.
    tasks.prompt: All that it needs to know, and what you want back.

submit_sections:
  description: Hand in your result, which ends your turn once the engine has accepted every section.
  fields:
    text: Every section, each under its own line of the form === NAME ===.

screen:
  description: >-
    Look at the sandbox's desktop, which has a terminal and the browser. Use it for what text can't show: a page's
    look, a full-screen program, a desktop application. Programs that bash starts appear there with DISPLAY=:1.
  fields: {}

keyboard:
  description: Type into the desktop's front window. alt+Tab brings the next one to the front.
  fields:
    text: Up to 2000 characters, in any script. A line break is Enter.
    keys: Keys to press after any text, between spaces, such as "ctrl+o Enter" or "Escape Down Down".

mouse:
  description: Use the desktop's mouse, at pixels counted from the top left of the screenshot.
  fields:
    to_x: With to_y, where a drag ends.
    steps: How far to scroll. Negative is up.

browser:
  description: >-
    Drive Chromium on the desktop. Gives the page's accessibility tree, and its console and network errors.
    Start the project's server first, with bash in the background.
  fields:
    url: For open, such as http://localhost:3000/.
    ref: For click and type, the number before an element in the latest tree.
    text: For type. It replaces what the field holds.
    submit: For type, to press Enter afterwards.
