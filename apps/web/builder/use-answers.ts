import type { RunState } from "@proofloop/engine/core";
import { AnswerForm, type Question } from "@proofloop/engine/protocol";
import { useMutation } from "@tanstack/react-query";
import { useEffect } from "react";
import { z } from "zod";
import { useDraft } from "../client/drafts.ts";
import { send } from "../client/rest.ts";
import { buildPath } from "./use-build.ts";

const PAUSE_MS = { typing: 500, failure: 2000 };
const Unsaved = z.array(AnswerForm);

export interface Answering {
  /** With the answers that are not saved yet. */
  questions: Question[];
  isSaved: boolean;
  error: Error | null;
  answer(question: Question, change: Partial<Pick<AnswerForm, "ticked" | "text">>): void;
}

export function ticksOf({ choices }: Question, flag: "isTicked" | "isRecommended" = "isTicked"): number[] {
  return choices.flatMap((choice, place) => (choice[flag] ? place : []));
}

const isFor = (form: AnswerForm, { id, title }: Question): boolean => form.question === id && form.title === title;

/** An answer stays in the browser until the server has it, so neither a reload nor an outage loses it. */
export function useAnswers(state: RunState, stored: Question[]): Answering {
  const [drafts, change] = useDraft(`answers:${state.id}`, Unsaved);
  const unsaved = (drafts ?? []).filter((form) => stored.some((question) => isFor(form, question)));
  const { mutate, isPending, error } = useMutation({
    async mutationFn(forms: AnswerForm[]) {
      for (const form of forms) {
        await send("POST", buildPath(state, "/answer"), form);
        change((now) => {
          const left = now?.filter((other) => JSON.stringify(other) !== JSON.stringify(form));
          return left?.length ? left : null;
        });
      }
    },
  });
  const due = JSON.stringify(unsaved);
  useEffect(() => {
    if (due === "[]" || isPending) return;
    const timer = setTimeout(() => mutate(Unsaved.parse(JSON.parse(due))), error ? PAUSE_MS.failure : PAUSE_MS.typing);
    return () => clearTimeout(timer);
  }, [due, isPending, error, mutate]);

  const questions = stored.map((question) => {
    const form = unsaved.find((each) => isFor(each, question));
    const choices = question.choices.map((choice, place) => ({
      ...choice,
      isTicked: Boolean(form?.ticked.includes(place)),
    }));
    return form ? { ...question, choices, text: form.text } : question;
  });
  return {
    questions,
    isSaved: unsaved.length === 0,
    error: unsaved.length > 0 ? error : null,
    answer(question, given) {
      const form = {
        question: question.id,
        title: question.title,
        ticked: ticksOf(question),
        text: question.text,
        ...given,
      };
      change((now) => [...(now ?? []).filter((other) => other.question !== question.id), form]);
    },
  };
}
