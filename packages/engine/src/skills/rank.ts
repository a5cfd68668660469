import type { SkillFile } from "./skill-file.ts";

const WEIGHTS = { name: 3, keywords: 2, description: 1 };
/** Above any sum of words, for a skill that the text calls by its name. */
const NAMED = 1e6;
const FILLER = new Set(
  "an and are as at be by can do for from in is it of on or that the this to use when with you your".split(" "),
);
const ENDING = /(?<=\p{L}{3})(ing|ies|ed|es|e|s|y)$/u;
const WORD = /[\p{sc=Han}\p{sc=Katakana}]{1,2}|[^\P{L}\p{sc=Han}\p{sc=Katakana}\p{sc=Hiragana}]{2,}/gu;

type Described = Pick<SkillFile, keyof typeof WEIGHTS>;

function stemsOf(text: string): Set<string> {
  const words = text.toLowerCase().match(WORD) ?? [];
  return new Set(words.filter((word) => !FILLER.has(word)).map((word) => word.replace(ENDING, "")));
}

/** Whether the name stands in the text as a whole word, as in "use /deploy" but not in "redeploy". */
export function isNamedIn(text: string, name: string): boolean {
  const escaped = name.replace(/[.+]/g, "\\$&");
  return new RegExp(`(?<![\\w-])${escaped}(?![\\w-])`, "i").test(text);
}

/** A word counts for more the fewer skills have it. */
function scored<Skill extends Described>(
  skills: readonly Skill[],
  text: string,
): { skill: Skill; score: number; words: number }[] {
  const wanted = stemsOf(text);
  const holders = new Map<string, number>();
  const matched = skills.map((skill) => {
    const weights = new Map<string, number>();
    for (const field of ["description", "keywords", "name"] as const) {
      for (const stem of stemsOf(skill[field])) if (wanted.has(stem)) weights.set(stem, WEIGHTS[field]);
    }
    for (const stem of weights.keys()) holders.set(stem, (holders.get(stem) ?? 0) + 1);
    return { skill, weights };
  });
  const rarity = (stem: string): number => Math.log(1 + skills.length / (holders.get(stem) ?? 1));
  return matched
    .map(({ skill, weights }) => ({
      skill,
      words: weights.size,
      score: [...weights].reduce(
        (sum, [stem, weight]) => sum + weight * rarity(stem),
        /[:-]/.test(skill.name) && isNamedIn(text, skill.name) ? NAMED : 0,
      ),
    }))
    .sort((one, other) => other.score - one.score);
}

/** The best for the text first, and else in the order given. */
export function rankSkills<Skill extends Described>(skills: readonly Skill[], text: string): Skill[] {
  return scored(skills, text).map(({ skill }) => skill);
}

/** The first in the ranking, unless it has only one word in common with the text, which is mostly chance. */
export function pickSkill<Skill extends Described>(skills: readonly Skill[], text: string): Skill | null {
  const [best] = scored(skills, text);
  return best && (best.words > 1 || best.score >= NAMED) ? best.skill : null;
}
