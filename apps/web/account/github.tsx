import { useMutation, useQuery } from "@tanstack/react-query";
import { GitPullRequest } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "../client/api.ts";
import { Button } from "../ui/button.tsx";
import { Form, TextField } from "../ui/field.tsx";
import { Row, Rows, Section } from "../ui/section.tsx";
import { ErrorNote } from "../ui/state.tsx";

export function GitHub(): ReactNode {
  const { data: connection, error, refetch, isSuccess } = useQuery(api.github.queryOptions());
  const connect = useMutation(api.connectGitHub.mutationOptions({ onSuccess: () => refetch() }));
  const disconnect = useMutation(api.disconnectGitHub.mutationOptions({ onSuccess: () => refetch() }));
  const isSaved = connection?.source === "saved";
  return (
    <Section
      title="GitHub"
      about="With a token, tasks can clone private repositories, push their branch and open a pull request."
    >
      <Rows>
        {connection && (
          <Row
            icon={<GitPullRequest />}
            name={isSaved ? "Your token" : "The server's token"}
            detail={connection.tokenEnding ? `ending ${connection.tokenEnding}` : ""}
          >
            {isSaved && (
              <Button
                look="quiet"
                aria-label="Remove the GitHub token"
                busy={disconnect.isPending}
                onClick={() => disconnect.mutate()}
              >
                Remove
              </Button>
            )}
          </Row>
        )}
      </Rows>
      {isSuccess && !isSaved && (
        <Form className="flex flex-col gap-1" onSend={(form) => connect.mutate({ token: String(form.get("token")) })}>
          <div className="flex items-end gap-2">
            <TextField label="GitHub token" name="token" type="password" required />
            <Button type="submit" className="h-8" busy={connect.isPending}>
              Test and save
            </Button>
          </div>
          <p className="text-xs text-faint">
            It needs to read and write contents and pull requests. The server stores it encrypted.
          </p>
        </Form>
      )}
      <ErrorNote error={connect.error ?? disconnect.error ?? error} />
    </Section>
  );
}
