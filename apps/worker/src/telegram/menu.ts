/** The commands, as Telegram's menu and `/help` list them. */
export const MENU = [
  { command: "plan", description: "Start a task that shows you its plan first" },
  { command: "status", description: "What is at work, and what waits for you" },
  { command: "cancel", description: "Stop a task: reply to it, or give its name" },
  { command: "repo", description: "Choose the repository for new tasks" },
  { command: "add", description: "Add an item to the project. Later lines describe it" },
  { command: "idea", description: "Talk an idea through, to a spec and a backlog" },
  { command: "research", description: "Have a question researched" },
  { command: "digest", description: "The project's last 24 hours" },
  { command: "pause", description: "Pause all projects, or one agent, item or schedule" },
  { command: "resume", description: "Undo a pause" },
  { command: "project", description: "Choose the project that commands mean" },
  { command: "verbosity", description: "quiet, normal, edits or all" },
  { command: "here", description: "Send notices to this chat, or with its name one agent's" },
  { command: "help", description: "This list" },
] as const;

export const HELP = [
  "A message starts a task. Reply to a task's message to steer it or to answer it.",
  "",
  ...MENU.map(({ command, description }) => `/${command}: ${description}`),
].join("\n");
