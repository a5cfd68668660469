import { type FileFault, type HookReport, hookSentence } from "@proofloop/engine/protocol";
import { FileWarning, Webhook } from "lucide-react";
import type { ReactNode } from "react";
import { count } from "../../client/format.ts";
import { Disclosure } from "../../ui/disclosure.tsx";
import { Faults } from "../../ui/fault.tsx";
import { Output } from "../../ui/output.tsx";
import { Sentence } from "../../ui/sentence.tsx";
import { useWorkbench } from "../workbench-context.ts";
import { INDENTED, ROW } from "./tool-card.tsx";

const SHORT_CHARACTERS = 200;

export function Remark({ icon, children }: { icon: ReactNode; children: ReactNode }): ReactNode {
  return (
    <p className="my-1.5 flex gap-2 text-muted *:[svg]:mt-0.75">
      {icon}
      {typeof children === "string" ? <Sentence>{children}</Sentence> : <span className="min-w-0">{children}</span>}
    </p>
  );
}

/** A remark with more behind it. */
export function Folded({ icon, title, children }: { icon: ReactNode; title: string; children: ReactNode }): ReactNode {
  const summary = (
    <>
      {icon}
      <span className="min-w-0 flex-1 truncate">{title}</span>
    </>
  );
  return (
    <Disclosure className={ROW} summary={summary}>
      <div className={`text-muted ${INDENTED}`}>{children}</div>
    </Disclosure>
  );
}

export function PassedOver({ faults }: { faults: FileFault[] }): ReactNode {
  const { open } = useWorkbench();
  const list = <Faults faults={faults} open={open} />;
  if (faults.length === 1) return <div className="my-1.5">{list}</div>;
  const files = count(new Set(faults.map(({ path }) => path)).size, "file");
  return (
    <Folded
      icon={<FileWarning className="text-waiting" />}
      title={`Passed over ${count(faults.length, "thing")} in ${files}`}
    >
      {list}
    </Folded>
  );
}

export function HookRemark({ report }: { report: HookReport }): ReactNode {
  const { outcome, message } = report;
  const icon = <Webhook className={outcome === "changed" ? "text-faint" : "text-waiting"} />;
  if (message.length <= SHORT_CHARACTERS && !message.includes("\n"))
    return <Remark icon={icon}>{hookSentence(report)}</Remark>;
  return (
    <Folded icon={icon} title={hookSentence({ ...report, message: "…" })}>
      <Output label={`Report of the hook ${report.name}`}>{message}</Output>
    </Folded>
  );
}
