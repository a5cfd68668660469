import type { KnownRepository, SavedRepository } from "@proofloop/engine/protocol";
import { useMutation, useQuery } from "@tanstack/react-query";
import { FolderGit2, History, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api, queryClient } from "../client/api.ts";
import { linesOf, textOf } from "../client/form-values.ts";
import { count, repositoryName } from "../client/format.ts";
import { useIsTrustedAs } from "../client/user.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { AreaField, Form, TextField } from "../ui/field.tsx";
import { Row, Rows, Section } from "../ui/section.tsx";
import { ErrorNote } from "../ui/state.tsx";

const UNSAVED_SHOWN = 3;

const refresh = (): Promise<void> => queryClient.invalidateQueries(api.repositories.queryFilter());

function RepositoryDialog({ repository, onClose }: { repository: SavedRepository; onClose(): void }): ReactNode {
  const save = useMutation(api.saveRepository.mutationOptions({ onSuccess: () => refresh().then(onClose) }));
  const { location, branch, setup, checks } = repository;
  return (
    <Dialog
      title={location ? repositoryName(location) : "Add a repository"}
      description="What you leave blank is read from the repository. Nothing here is encrypted, so put no secret in it."
      onClose={onClose}
    >
      <Form
        className="flex flex-col gap-3"
        onSend={(form) =>
          save.mutate({
            location: String(form.get("location")),
            branch: textOf(form, "branch"),
            setup: textOf(form, "setup"),
            checks: linesOf(form, "checks"),
          })
        }
      >
        <TextField
          label="Location"
          name="location"
          defaultValue={location}
          readOnly={location !== ""}
          placeholder="A path, a git URL, or owner/name on GitHub"
          required
        />
        <TextField label="Branch" name="branch" defaultValue={branch} placeholder="Its HEAD" />
        <TextField label="Setup command" name="setup" defaultValue={setup} className="font-mono text-xs" />
        <AreaField isCode label="Checks, one to a line" name="checks" rows={3} defaultValue={checks?.join("\n")} />
        <ErrorNote error={save.error} />
        <Button type="submit" look="primary" className="self-end" busy={save.isPending}>
          Save the repository
        </Button>
      </Form>
    </Dialog>
  );
}

function detailOf({ location, branch, checks, saved }: KnownRepository): string {
  return [location, branch, checks && count(checks.length, "check"), !saved && "used recently"]
    .filter(Boolean)
    .join(" · ");
}

export function Repositories(): ReactNode {
  const { data: known = [], error } = useQuery(api.repositories.queryOptions());
  const forget = useMutation(api.forgetRepository.mutationOptions({ onSuccess: refresh }));
  const [edited, setEdited] = useState<SavedRepository | null>(null);
  const maySave = useIsTrustedAs("builder");
  const shown = [...known.filter(({ saved }) => saved), ...known.filter(({ saved }) => !saved).slice(0, UNSAVED_SHOWN)];
  return (
    <Section title="Repositories" about="The start page offers these, each with its branch, setup and checks.">
      <Rows>
        {shown.map((repository) => {
          const { location, saved } = repository;
          const verb = saved ? "Edit" : "Save";
          return (
            <Row
              key={location}
              icon={saved ? <FolderGit2 /> : <History />}
              name={repositoryName(location)}
              detail={detailOf(repository)}
            >
              <Button
                look="quiet"
                aria-label={`${verb} ${location}`}
                disabled={!maySave}
                onClick={() => setEdited(repository)}
              >
                {verb}
              </Button>
              {saved && (
                <Button look="quiet" aria-label={`Remove ${location}`} onClick={() => forget.mutate({ location })}>
                  Remove
                </Button>
              )}
            </Row>
          );
        })}
      </Rows>
      {maySave ? (
        <Button className="self-start" onClick={() => setEdited({ location: "" })}>
          <Plus />
          Add a repository
        </Button>
      ) : (
        <p className="text-muted">Only someone who can start work can save a repository.</p>
      )}
      <ErrorNote error={forget.error ?? error} />
      {edited && <RepositoryDialog repository={edited} onClose={() => setEdited(null)} />}
    </Section>
  );
}
