import { Member, OWNER } from "@proofloop/engine/protocol";
import { useMutation, useQuery } from "@tanstack/react-query";
import { LogOut, UserRound } from "lucide-react";
import type { ReactNode } from "react";
import { capitalize } from "../client/format.ts";
import { signOut } from "../client/request.ts";
import { read } from "../client/rest.ts";
import { forgetDrafts } from "../client/storage.ts";
import { TRUST_MEANINGS } from "../client/user.ts";
import { Button } from "../ui/button.tsx";
import { Row, Rows, Section } from "../ui/section.tsx";
import { Badge, ErrorNote } from "../ui/state.tsx";

const Me = Member.partial({ name: true, email: true });

export function Account(): ReactNode {
  const { data: me, error } = useQuery({
    queryKey: ["me"],
    queryFn: () => read("/me", Me),
  });
  const leave = useMutation({ mutationFn: () => signOut(forgetDrafts) });
  return (
    <Section title="Account" about={me && TRUST_MEANINGS[me.trustLevel]}>
      <Rows>
        {me && (
          <Row
            icon={<UserRound />}
            name={me.id === OWNER.id ? "The server's owner" : (me.name ?? me.id)}
            detail={me.id === OWNER.id ? "Signed in with the server's token" : (me.email ?? "")}
          >
            <Badge>{capitalize(me.trustLevel)}</Badge>
            <Button look="quiet" busy={leave.isPending || leave.isSuccess} onClick={() => leave.mutate()}>
              <LogOut />
              Sign out
            </Button>
          </Row>
        )}
      </Rows>
      <ErrorNote error={leave.error ?? error} />
    </Section>
  );
}
