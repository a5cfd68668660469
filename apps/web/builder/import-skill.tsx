import { type Installed, MAX_SKILL_BYTES } from "@proofloop/engine/protocol";
import { Upload } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../ui/button.tsx";
import { Confirm } from "../ui/confirm.tsx";
import { CheckField, TextField } from "../ui/field.tsx";
import { install } from "./install.tsx";

const CHOOSER = "file:mr-2 file:font-medium";

function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^data:[^,]*,?/, ""));
    reader.onerror = () => reject(new Error(`${file.name} can't be read. Choose it again.`));
    reader.readAsDataURL(file);
  });
}

async function contentsOf(form: FormData): Promise<object> {
  const chosen = (name: string): File[] =>
    form.getAll(name).filter((file): file is File => file instanceof File && file.name !== "");
  const [[zip], all] = [chosen("zip"), chosen("folder")];
  const files = all.filter(({ webkitRelativePath }) => !/\/(\.git|node_modules)\//.test(webkitRelativePath));
  if (Boolean(zip) === files.length > 0) throw new Error("Choose either a zip archive or a folder.");
  if ((zip ? [zip] : files).reduce((sum, { size }) => sum + size, 0) > MAX_SKILL_BYTES)
    throw new Error(`A skill may hold ${MAX_SKILL_BYTES / 1024 ** 2} MB. Take something out.`);
  if (zip) return { zip: await base64Of(zip) };
  return {
    files: await Promise.all(
      files.map(async (file) => ({ path: file.webkitRelativePath, base64: await base64Of(file) })),
    ),
  };
}

export function ImportSkill({ onInstalled }: { onInstalled(installed: Installed): void }): ReactNode {
  const fields = (
    <>
      <TextField label="A zip archive" name="zip" type="file" accept=".zip" className={CHOOSER} />
      <TextField label="Or a folder" name="folder" type="file" className={CHOOSER} {...{ webkitdirectory: "" }} />
      <CheckField name="replace">Replace a skill of the same name</CheckField>
    </>
  );
  return (
    <Confirm
      title="Import a skill"
      consequence="Your agents follow a skill's instructions and may run its scripts, so import only what you trust."
      fields={fields}
      action="Import"
      look="primary"
      onConfirm={async (form) =>
        onInstalled(await install("/skills/library", { ...(await contentsOf(form)), replace: form.has("replace") }))
      }
    >
      <Button>
        <Upload />
        Import
      </Button>
    </Confirm>
  );
}
