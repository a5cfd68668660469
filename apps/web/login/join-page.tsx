"use client";

import { issuesOf, JoinForm } from "@proofloop/engine/protocol";
import { useMutation } from "@tanstack/react-query";
import Link from "next/link";
import { type ReactNode, useSyncExternalStore } from "react";
import { callRest } from "../client/request.ts";
import { Button } from "../ui/button.tsx";
import { Form, TextField } from "../ui/field.tsx";
import { ErrorNote } from "../ui/state.tsx";
import { Door } from "./door.tsx";

function watchFragment(notify: () => void): () => void {
  addEventListener("hashchange", notify);
  return () => removeEventListener("hashchange", notify);
}

function PasswordChoice({ invitation }: { invitation: string }): ReactNode {
  const { mutate, error, isPending, isSuccess } = useMutation({
    async mutationFn(form: FormData) {
      const { data, error } = JoinForm.safeParse({ ...Object.fromEntries(form), invitation });
      if (error)
        throw new Error(
          issuesOf(error)
            .map(({ path, message }) => `The ${path} ${message}.`)
            .join(" "),
        );
      await callRest("POST", "/join", data);
    },
    onSuccess: () => location.replace("/"),
  });
  return (
    <Form className="flex flex-col gap-3" onSend={mutate}>
      <TextField label="Your name" name="name" autoComplete="name" maxLength={100} required autoFocus />
      <TextField
        label="Password"
        name="password"
        type="password"
        autoComplete="new-password"
        hint="12 characters or more."
        maxLength={128}
        required
      />
      <ErrorNote error={error} />
      <Button type="submit" look="primary" className="h-8" busy={isPending || isSuccess}>
        Join
      </Button>
    </Form>
  );
}

export function JoinPage(): ReactNode {
  // The secret is in the fragment, which no browser sends to a server or its log.
  const invitation = useSyncExternalStore(watchFragment, () =>
    new URLSearchParams(location.hash.slice(1)).get("invitation"),
  );
  const intro = invitation
    ? "Choose a password. From then on you sign in with it and the email address that was invited."
    : "This link holds no invitation, so it may be cut short. Open the whole link, or ask the server's owner for a new one.";
  return (
    <Door title="Join" heading="Join Proofloop" intro={intro}>
      {invitation && <PasswordChoice key={invitation} invitation={invitation} />}
      <p className="text-xs text-faint">
        Joined already?{" "}
        <Link href="/login" className="link text-muted">
          Sign in
        </Link>
      </p>
    </Door>
  );
}
