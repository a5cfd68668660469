import { MAX_AGENTS, MAX_SAVED_CHARACTERS } from "@proofloop/engine/protocol";
import { FileUp, X } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { formatBytes } from "../client/format.ts";
import { IconButton } from "../ui/button.tsx";
import { Field, SelectField, VERBATIM } from "../ui/field.tsx";
import { ErrorNote } from "../ui/state.tsx";

const AMOUNTS = Array.from({ length: MAX_AGENTS }, (_, place): [string, string] => [`${place + 1}`, `${place + 1}`]);

async function readSaved(file: File): Promise<{ name: string; text: string }> {
  const { name, size } = file;
  if (size > MAX_SAVED_CHARACTERS)
    throw new Error(`${name} is larger than ${formatBytes(MAX_SAVED_CHARACTERS)}. Pick a smaller file.`);
  const text = await file.text();
  if (text.trim() === "") throw new Error(`${name} is empty. Pick another file.`);
  return { name, text };
}

/** Sends the name that is typed, or the text of the file that is picked. */
function SavedField({ noun, placeholder }: { noun: "team" | "plan"; placeholder: string }): ReactNode {
  const picker = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState("");
  const [file, setFile] = useState<{ name: string; text: string } | null>(null);
  const [fault, setFault] = useState<Error | null>(null);
  return (
    <Field label={`Saved ${noun}`}>
      {(control) => (
        <>
          <div className="relative">
            <input
              value={file?.name ?? typed}
              readOnly={file !== null}
              placeholder={placeholder}
              onChange={({ target }) => setTyped(target.value)}
              className="input pr-8 read-only:bg-hover"
              {...VERBATIM}
              {...control}
            />
            <IconButton
              label={file ? `Remove ${file.name}` : `Pick a ${noun}'s YAML file`}
              className="absolute top-1 right-1"
              onClick={() => (file ? setFile(null) : picker.current?.click())}
            >
              {file ? <X /> : <FileUp />}
            </IconButton>
          </div>
          <input type="hidden" name={noun} value={file?.text ?? typed.trim()} />
          <input
            ref={picker}
            type="file"
            accept=".yaml,.yml"
            hidden
            onChange={({ target }) => {
              const [picked] = target.files ?? [];
              setFault(null);
              if (picked) readSaved(picked).then(setFile, setFault);
              // Or picking the same file again, after an edit of it, would change nothing.
              target.value = "";
            }}
          />
          <ErrorNote error={fault} />
        </>
      )}
    </Field>
  );
}

export function SwarmOptionFields(): ReactNode {
  return (
    <div className="mb-3 grid gap-3 border-b pb-3 sm:grid-cols-2">
      <SelectField label="Agents at once" name="max_agents" options={[["", "As the team says"], ...AMOUNTS]} />
      <SelectField
        label="On a conflict between units"
        name="conflicts"
        options={[
          ["", "As the team says"],
          ["escalate", "Escalate it"],
          ["merge_required", "Have an agent merge the two"],
          ["first_writer_wins", "Keep what was merged first"],
        ]}
      />
      <SavedField noun="team" placeholder="The default team" />
      <SavedField noun="plan" placeholder="The overseer makes one" />
    </div>
  );
}
