"use client";

import { Member, OWNER } from "@proofloop/engine/protocol";
import { useMutation, useQuery } from "@tanstack/react-query";
import { LogOut } from "lucide-react";
import type { ReactNode } from "react";
import { capitalize } from "../client/format.ts";
import { post, request } from "../client/request.ts";
import { forgetDrafts } from "../client/storage.ts";
import { TRUST_MEANINGS } from "../client/user.ts";
import { Shell } from "../shell/shell.tsx";
import { Button } from "../ui/button.tsx";
import { LoadFailure, Loading } from "../ui/placeholder.tsx";
import { Badge, ErrorNote } from "../ui/state.tsx";
import { ApiTokens } from "./api-tokens.tsx";
import { GitHub } from "./github.tsx";
import { Members } from "./members.tsx";

const Me = Member.partial({ name: true, email: true });

async function signOut(): Promise<void> {
  await post("/api/logout", {});
  forgetDrafts();
  location.replace("/login");
}

function Account(): ReactNode {
  const {
    data: me,
    error,
    refetch,
  } = useQuery({
    queryKey: ["me"],
    queryFn: async () => Me.parse(await (await request("/api/me")).json()),
  });
  const leave = useMutation({ mutationFn: signOut });
  if (!me)
    return error ? <LoadFailure what="your account" error={error} retry={refetch} /> : <Loading what="your account" />;
  const isOwner = me.id === OWNER.id;
  return (
    <div className="h-full overflow-y-auto">
      <div className="mx-auto flex max-w-3xl flex-col gap-10 px-4 py-6 wide:py-14">
        <div className="flex flex-col gap-2">
          <div className="flex items-start justify-between gap-4">
            <div className="min-w-0 wrap-anywhere">
              <h1 className="text-xl font-semibold tracking-tight">{isOwner ? "The server's owner" : me.name}</h1>
              <p className="mt-1 text-muted">{isOwner ? "Signed in with the server's token." : me.email}</p>
            </div>
            <Button busy={leave.isPending || leave.isSuccess} onClick={() => leave.mutate()}>
              <LogOut />
              Sign out
            </Button>
          </div>
          <p className="flex items-baseline gap-2 text-muted">
            <Badge>{capitalize(me.trustLevel)}</Badge>
            {TRUST_MEANINGS[me.trustLevel]}
          </p>
          <ErrorNote error={leave.error} />
        </div>
        <ApiTokens />
        <GitHub />
        {isOwner && <Members />}
      </div>
    </div>
  );
}

export function AccountPage(): ReactNode {
  return (
    <Shell title="Account">
      <Account />
    </Shell>
  );
}
