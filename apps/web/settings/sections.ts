/** Each section's anchor, and its title. */
const SECTIONS = {
  account: "Account",
  models: "Keys and models",
  repositories: "Repositories",
  memory: "Memory",
  skills: "Skills",
  notifications: "Notifications",
  telegram: "Telegram",
  appearance: "Appearance",
  github: "GitHub",
  tokens: "API tokens",
  members: "Members",
};

export function sectionsFor(isOwner: boolean): [id: keyof typeof SECTIONS, title: string][] {
  const all = Object.entries(SECTIONS) as [keyof typeof SECTIONS, string][];
  return all.filter(([id]) => isOwner || id !== "members");
}
