import { type Member, TrustLevel } from "@proofloop/engine/protocol";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Mail, UserRound } from "lucide-react";
import { type ComponentProps, type ReactNode, useState } from "react";
import { api, client, queryClient } from "../client/api.ts";
import { capitalize, formatDate } from "../client/format.ts";
import { TRUST_MEANINGS } from "../client/user.ts";
import { Button } from "../ui/button.tsx";
import { Confirm } from "../ui/confirm.tsx";
import { CheckField, Field, Form, TextField } from "../ui/field.tsx";
import { Row, Rows, Section, ShownOnce } from "../ui/section.tsx";
import { ErrorNote } from "../ui/state.tsx";

function refreshRoster(): Promise<void> {
  return queryClient.invalidateQueries(api.roster.queryFilter());
}

function TrustSelect({
  onChoose,
  ...rest
}: ComponentProps<"select"> & { onChoose(level: TrustLevel): void }): ReactNode {
  return (
    <select className="input w-28" onChange={(event) => onChoose(TrustLevel.parse(event.target.value))} {...rest}>
      {TrustLevel.options.map((level) => (
        <option key={level} value={level}>
          {capitalize(level)}
        </option>
      ))}
    </select>
  );
}

function MemberRow({ member: { id, name, email, trustLevel } }: { member: Member }): ReactNode {
  const trust = useMutation(api.setTrust.mutationOptions({ onSettled: refreshRoster }));
  return (
    <Row icon={<UserRound />} name={name} detail={email}>
      <ErrorNote error={trust.error} />
      <TrustSelect
        aria-label={`Trust level of ${email}`}
        value={trust.isPending ? trust.variables.trustLevel : trustLevel}
        onChoose={(level) => trust.mutate({ id, trustLevel: level })}
      />
      <Confirm
        title={`Remove ${name}?`}
        consequence={`${email} is signed out, and loses their API tokens and saved keys. Their tasks are cancelled, and a new invitation does not bring them back.`}
        fields={
          <CheckField name="deletesTasks">
            Also delete their tasks, with all logs and files. Delivered branches stay.
          </CheckField>
        }
        action="Remove the member"
        onConfirm={(form) =>
          client.removeMember.mutate({ id, tasks: form.has("deletesTasks") ? "delete" : "keep" }).then(refreshRoster)
        }
      >
        <Button look="quiet" aria-label={`Remove ${email}`}>
          Remove
        </Button>
      </Confirm>
    </Row>
  );
}

export function Members(): ReactNode {
  const { data: roster, error } = useQuery(api.roster.queryOptions());
  const [level, setLevel] = useState<TrustLevel>("builder");
  const invite = useMutation(api.invite.mutationOptions({ onSuccess: refreshRoster }));
  const withdraw = useMutation(api.withdraw.mutationOptions({ onSettled: refreshRoster }));
  // A link that has been used or withdrawn is no longer offered.
  const made = roster?.invitations.some(({ id }) => id === invite.data?.id) ? invite.data : undefined;
  return (
    <Section
      title="Members"
      about="Each member sees only their own tasks and keys. Inviting one again lets them set a new password."
    >
      <Rows>
        {roster?.members.map((member) => (
          <MemberRow key={member.id} member={member} />
        ))}
        {roster?.invitations.map(({ id, email, trustLevel, expiresAt }) => (
          <Row
            key={id}
            icon={<Mail />}
            name={email}
            detail={`invited as ${trustLevel} · until ${formatDate(expiresAt)}`}
          >
            <Button
              look="quiet"
              aria-label={`Withdraw the invitation of ${email}`}
              busy={withdraw.isPending && withdraw.variables.id === id}
              onClick={() => withdraw.mutate({ id })}
            >
              Withdraw
            </Button>
          </Row>
        ))}
      </Rows>
      {made && (
        <ShownOnce label="Copy the invitation" secret={`${location.origin}/join#invitation=${made.secret}`}>
          Send this link to <strong className="font-medium">{made.email}</strong>. It works once.
        </ShownOnce>
      )}
      <Form
        className="grid grid-cols-[1fr_auto] items-end gap-x-2 gap-y-1 sm:grid-cols-[1fr_auto_auto]"
        onSend={(form) => invite.mutate({ email: String(form.get("email")), trustLevel: level })}
      >
        <TextField key={invite.data?.id} label="Email of a new member" name="email" type="email" required />
        <Field label="Trust level">{(control) => <TrustSelect value={level} onChoose={setLevel} {...control} />}</Field>
        <Button type="submit" className="h-8 max-sm:order-last max-sm:col-span-full" busy={invite.isPending}>
          Invite
        </Button>
        <p className="col-span-full text-xs text-faint">
          {capitalize(level)}: {TRUST_MEANINGS[level]}
        </p>
      </Form>
      <ErrorNote error={invite.error ?? withdraw.error ?? error} />
    </Section>
  );
}
