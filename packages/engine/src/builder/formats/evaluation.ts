import { describeIssues, Evaluation, issuesOf, messageOf, type Question } from "../../protocol/index.ts";
import type { Read } from "./lines.ts";

export function readEvaluation(json: string, questions: Question[]): Read<{ evaluation: Evaluation | null }> {
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch (error) {
    return { evaluation: null, faults: [`It is not JSON: ${messageOf(error)}`] };
  }
  const { data: evaluation, error } = Evaluation.safeParse(value);
  if (!evaluation) return { evaluation: null, faults: [describeIssues(issuesOf(error))] };
  const { ready, gaps, contradictions } = evaluation;
  const named = [...gaps.map(({ question }) => question), ...contradictions.flatMap((each) => each.questions)];
  const faults = [
    ...named
      .filter((id) => !questions.some((question) => question.id === id))
      .map((id) => `There is no question ${id}.`),
    ...(ready && contradictions.length > 0 ? ["Answers that contradict each other are not ready."] : []),
    ...(!ready && named.length === 0
      ? ["Name the gaps or contradictions that keep the answers from being ready."]
      : []),
  ];
  return { evaluation, faults };
}
