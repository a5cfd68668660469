"use client";

import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useEffect } from "react";
import { textOf } from "../client/form-values.ts";
import { request } from "../client/request.ts";
import { Button } from "../ui/button.tsx";
import { Form, TextField } from "../ui/field.tsx";
import { Logo } from "../ui/logo.tsx";
import { ErrorNote } from "../ui/state.tsx";
import { destinationOf, tokenIn } from "./destination.ts";

async function signIn(token: string): Promise<void> {
  const headers = { "content-type": "application/json" };
  await request("/api/login", { method: "POST", headers, body: JSON.stringify({ token }) });
  location.replace(destinationOf(location.href));
}

export function LoginPage(): ReactNode {
  const { mutate, error, isPending, isSuccess } = useMutation({ mutationFn: signIn });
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
    <main className="mx-auto flex min-h-dvh max-w-sm flex-col justify-center gap-5 px-6 pb-24">
      <title>Sign in · Proofloop</title>
      <Logo className="size-8" />
      <div className="space-y-1.5">
        <h1 className="text-xl font-semibold tracking-tight">Sign in to Proofloop</h1>
        <p className="text-muted">
          Open the link that <code className="text-xs text-ink">npm start</code> printed in its terminal, or paste it
          here. If you set <code className="text-xs text-ink">PROOFLOOP_TOKEN</code>, paste that.
        </p>
      </div>
      <Form
        className="flex flex-col gap-3"
        onSend={(form) => {
          const pasted = textOf(form, "token") ?? "";
          mutate(tokenIn(pasted) ?? pasted);
        }}
      >
        <TextField label="Token or link" name="token" type="password" required autoFocus />
        <ErrorNote error={error} />
        <Button type="submit" look="primary" className="h-8" busy={isPending || isSuccess}>
          Sign in
        </Button>
      </Form>
    </main>
  );
}
