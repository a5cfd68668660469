import type { SkillAbout } from "../../protocol/index.ts";

export function writeUserContext(
  { name, purpose, description, tags, industry, function: area }: SkillAbout,
  text: string,
): string {
  const facts = {
    Name: name,
    Purpose: purpose,
    Description: description,
    Tags: tags?.join(", "),
    Industry: industry,
    Function: area,
  };
  const lines = Object.entries(facts).map(
    ([label, value]) => `- ${label}: ${value?.replace(/\s+/g, " ") || "not given"}`,
  );
  return `# User context\n\n${lines.join("\n")}\n\n## Free text\n\n${text.replace(/\r\n?/g, "\n").trim()}\n`;
}
