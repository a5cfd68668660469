import { type Evaluation, MAX_ANSWER_CHARACTERS, type Question } from "@proofloop/engine/protocol";
import { CircleHelp, TriangleAlert } from "lucide-react";
import { type ReactNode, useId, useState } from "react";
import { Sentence } from "../ui/sentence.tsx";
import { Badge } from "../ui/state.tsx";
import { type Answering, ticksOf } from "./use-answers.ts";

interface QuestionProps {
  question: Question;
  evaluation: Evaluation | null;
  answer: Answering["answer"];
}

function Doubts({ question: { id }, evaluation }: Omit<QuestionProps, "answer">): ReactNode {
  const clashes = evaluation?.contradictions.filter(({ questions }) => questions.includes(id)) ?? [];
  const gaps = evaluation?.gaps.filter(({ question }) => question === id) ?? [];
  return (
    <>
      {[...clashes.entries()].map(([place, { questions, reason }]) => (
        <p key={place} className="flex gap-2 rounded-md border border-bad/40 bg-bad/5 p-2">
          <TriangleAlert className="mt-0.75 text-bad" />
          <span>
            <strong className="font-medium">
              Contradicts {questions.length === 1 && "your context"}
              {questions
                .filter((other) => other !== id)
                .map((other) => (
                  <a key={other} href={`#${other}`} className="link not-first:ml-1">
                    {other}
                  </a>
                ))}
              .
            </strong>{" "}
            <Sentence>{reason}</Sentence>
          </span>
        </p>
      ))}
      {[...gaps.entries()].map(([place, { reason }]) => (
        <p key={place} className="flex gap-2 rounded-md border border-waiting/40 bg-waiting/5 p-2">
          <CircleHelp className="mt-0.75 text-waiting" />
          <Sentence>{reason}</Sentence>
        </p>
      ))}
    </>
  );
}

export function QuestionCard({ question, evaluation, answer }: QuestionProps): ReactNode {
  const { id, title, why, choices, takesSeveral, text } = question;
  const titleId = useId();
  // The file has the answer trimmed, which must not take a space from under the cursor.
  const [typed, setTyped] = useState(text);
  const ticked = ticksOf(question);
  const toggle = (place: number): void =>
    answer(question, {
      ticked: ticked.includes(place)
        ? ticked.filter((each) => each !== place)
        : takesSeveral
          ? [...ticked, place]
          : [place],
    });
  return (
    <fieldset
      id={id}
      aria-labelledby={titleId}
      className="card flex min-w-0 scroll-mt-3 flex-col gap-2 p-3 wrap-anywhere"
    >
      <h3 id={titleId} className="text-base font-medium">
        <span className="mr-1 text-faint">{id}</span> {title}
      </h3>
      {why && (
        <p className="text-muted">
          <Sentence>{why}</Sentence>
        </p>
      )}
      <Doubts question={question} evaluation={evaluation} />
      <div className="-mx-1.5">
        {[...choices.entries()].map(([place, choice]) => (
          <label
            key={place}
            className="flex min-h-7 cursor-pointer items-center gap-2 rounded-md px-1.5 py-1 hover:bg-hover"
          >
            <input
              type={takesSeveral ? "checkbox" : "radio"}
              name={id}
              checked={choice.isTicked}
              onChange={() => toggle(place)}
            />
            <span>{choice.text}</span>
            {choice.isRecommended && <Badge>Recommended</Badge>}
          </label>
        ))}
        {!takesSeveral && ticked.length > 0 && (
          <button
            type="button"
            className="link min-h-6 px-1.5 text-xs text-muted"
            onClick={() => answer(question, { ticked: [] })}
          >
            Clear the choice
          </button>
        )}
      </div>
      <textarea
        aria-label={`${id} in your own words`}
        placeholder="In your own words, beside a choice or in its place"
        maxLength={MAX_ANSWER_CHARACTERS}
        className="input field-sizing-content max-h-72 resize-none"
        value={typed.trim() === text ? typed : text}
        onChange={({ target: { value } }) => {
          setTyped(value);
          answer(question, { text: value });
        }}
      />
    </fieldset>
  );
}
