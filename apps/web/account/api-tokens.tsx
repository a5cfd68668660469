import { useMutation, useQuery } from "@tanstack/react-query";
import { KeyRound } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { api, client } from "../client/api.ts";
import { formatDate } from "../client/format.ts";
import { Button } from "../ui/button.tsx";
import { Confirm } from "../ui/confirm.tsx";
import { Form, TextField } from "../ui/field.tsx";
import { Row, Rows, Section, ShownOnce } from "../ui/section.tsx";
import { ErrorNote } from "../ui/state.tsx";

export function ApiTokens(): ReactNode {
  const { data: tokens = [], error, refetch } = useQuery(api.tokens.queryOptions());
  const create = useMutation(api.createToken.mutationOptions({ onSuccess: () => refetch() }));
  const made = create.data;
  const revoke = async (id: string): Promise<void> => {
    await client.revokeToken.mutate({ id });
    if (id === made?.id) create.reset();
    await refetch();
  };
  const about = (
    <>
      A token lets a program call{" "}
      <Link href="/docs/api" className="link">
        the API
      </Link>{" "}
      as you, until you revoke it.
    </>
  );
  return (
    <Section title="API tokens" about={about}>
      <Rows>
        {tokens.map(({ id, name, ending, createdAt }) => (
          <Row key={id} icon={<KeyRound />} name={name} detail={`ending ${ending} · made ${formatDate(createdAt)}`}>
            <Confirm
              title={`Revoke ${name}?`}
              consequence="Every program that uses this token is refused from now on."
              action="Revoke the token"
              onConfirm={() => revoke(id)}
            >
              <Button look="quiet" aria-label={`Revoke ${name}`}>
                Revoke
              </Button>
            </Confirm>
          </Row>
        ))}
      </Rows>
      {made && (
        <ShownOnce label="Copy the token" secret={made.secret}>
          The token <strong className="font-medium">{made.name}</strong> is ready.
        </ShownOnce>
      )}
      <Form className="flex items-end gap-2" onSend={(form) => create.mutate({ name: String(form.get("name")) })}>
        <TextField
          key={made?.id}
          label="Name of a new token"
          name="name"
          placeholder="Nightly batch"
          maxLength={100}
          required
        />
        <Button type="submit" className="h-8" busy={create.isPending}>
          Make a token
        </Button>
      </Form>
      <ErrorNote error={create.error ?? error} />
    </Section>
  );
}
