import { isAnswered, WORKING_FILES } from "@proofloop/engine/protocol";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "../client/api.ts";
import { Button } from "../ui/button.tsx";
import { Sentence } from "../ui/sentence.tsx";
import { FormFrame } from "./form-frame.tsx";
import { QuestionCard } from "./question-card.tsx";
import { ticksOf, useAnswers } from "./use-answers.ts";
import type { BuildProps } from "./use-build.ts";

export function Questions({ state, build: { evaluation, faults, ...build } }: BuildProps): ReactNode {
  const { questions, isSaved, error, answer } = useAnswers(state, build.questions);
  const approve = useMutation(api.approve.mutationOptions());
  const handIn = (anyway?: true): void => approve.mutate({ id: state.id, waitingId: state.wait?.id, anyway });
  const open = questions.filter((question) => !isAnswered(question));
  const isSentBack = evaluation?.ready === false;
  const isHeld = !isSaved || faults.length > 0;
  // A refinement stands under the question that it refines.
  const ordered = questions.toSorted((one, other) => one.id.localeCompare(other.id, "en", { numeric: true }));
  const takeRecommended = (): void => {
    for (const question of open) answer(question, { ticked: ticksOf(question, "isRecommended") });
  };
  const footer = (
    <>
      <p role="status" className="mr-auto text-muted tabular-nums">
        {questions.length - open.length} of {questions.length} answered ·{" "}
        {isSaved ? "Saved" : error ? "Kept in this browser" : "Saving…"}
      </p>
      {open.length > 0 && <Button onClick={takeRecommended}>Take the recommended for {open.length}</Button>}
      {isSentBack && (
        <Button disabled={isHeld || approve.isPending} onClick={() => handIn(true)}>
          Go on anyway
        </Button>
      )}
      <Button look="primary" disabled={isHeld} busy={approve.isPending} onClick={() => handIn()}>
        Hand in
      </Button>
    </>
  );
  const about = isSentBack ? (
    <Sentence>{evaluation.summary}</Sentence>
  ) : (
    "Each answer is saved as you give it, so you can leave and come back."
  );
  return (
    <FormFrame
      title="Your answers"
      path={WORKING_FILES.clarifications}
      {...{ about, faults, footer }}
      error={error ?? approve.error}
    >
      {[...ordered.entries()].map(([place, question]) => (
        <QuestionCard key={`${place} ${question.id}`} {...{ question, evaluation, answer }} />
      ))}
    </FormFrame>
  );
}
