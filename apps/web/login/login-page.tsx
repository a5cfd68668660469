"use client";

import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useEffect } from "react";
import { textOf } from "../client/form-values.ts";
import { callRest } from "../client/request.ts";
import { Button } from "../ui/button.tsx";
import { Form, TextField } from "../ui/field.tsx";
import { Sentence } from "../ui/sentence.tsx";
import { ErrorNote } from "../ui/state.tsx";
import { destinationOf, tokenIn } from "./destination.ts";
import { Door } from "./door.tsx";

async function signIn(credentials: object): Promise<void> {
  await callRest("POST", "/login", credentials);
  location.replace(destinationOf(location.href));
}

function OwnerForm(): ReactNode {
  const { mutate, error, isPending, isSuccess } = useMutation({ mutationFn: (token: string) => signIn({ token }) });
  useEffect(() => {
    const takeLink = (): void => {
      const token = tokenIn(location.hash);
      if (token === null) return;
      history.replaceState(null, "", location.pathname + location.search);
      mutate(token);
    };
    takeLink();
    addEventListener("hashchange", takeLink);
    return () => removeEventListener("hashchange", takeLink);
  }, [mutate]);
  return (
    <Form
      aria-label="The owner"
      className="flex flex-col gap-3"
      onSend={(form) => {
        const pasted = textOf(form, "token") ?? "";
        mutate(tokenIn(pasted) ?? pasted);
      }}
    >
      <TextField
        label="Token or link"
        name="token"
        type="password"
        required
        hint={<Sentence>The link that `npm start` printed, or the value of `PROOFLOOP_TOKEN`.</Sentence>}
      />
      <ErrorNote error={error} />
      <Button type="submit" className="h-8" busy={isPending || isSuccess}>
        Sign in as the owner
      </Button>
    </Form>
  );
}

function MemberForm(): ReactNode {
  const { mutate, error, isPending, isSuccess } = useMutation({
    mutationFn: (form: FormData) => signIn(Object.fromEntries(form)),
  });
  return (
    <Form aria-label="A member" className="flex flex-col gap-3" onSend={mutate}>
      <TextField label="Email" name="email" type="email" autoComplete="username" required autoFocus />
      <TextField
        label="Password"
        name="password"
        type="password"
        autoComplete="current-password"
        maxLength={128}
        required
      />
      <ErrorNote error={error} />
      <Button type="submit" look="primary" className="h-8" busy={isPending || isSuccess}>
        Sign in
      </Button>
    </Form>
  );
}

export function LoginPage(): ReactNode {
  return (
    <Door title="Sign in" heading="Sign in to Proofloop" intro="Accounts come by invitation from the server's owner.">
      <MemberForm />
      <p className="caption flex items-center gap-3 before:h-px before:flex-1 before:bg-line after:h-px after:flex-1 after:bg-line">
        or, if this server is yours
      </p>
      <OwnerForm />
    </Door>
  );
}
