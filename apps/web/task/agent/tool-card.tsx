import {
  CircleX,
  FilePlus,
  FileText,
  Folder,
  type LucideIcon,
  MessageCircleQuestion,
  Pencil,
  Search,
  Send,
  SquareTerminal,
  Wrench,
} from "lucide-react";
import type { ReactNode } from "react";
import { Disclosure, Output } from "../../ui/disclosure.tsx";
import { Markdown } from "../../ui/markdown.tsx";
import { LineCounts, Spinner } from "../../ui/state.tsx";
import type { EntryOf } from "../log/transcript.ts";

/** A one-line entry of the transcript, whose hover reaches a little past the text. */
export const ROW = "-mx-1.5 w-[calc(100%+0.75rem)]! rounded-md px-1.5 text-muted";

interface ToolLook {
  verb: string;
  icon: LucideIcon;
  /** The input that says what the call is about. */
  field?: string;
}

const TOOLS = new Map<string, ToolLook>([
  ["read", { verb: "Read", icon: FileText, field: "path" }],
  ["list", { verb: "List", icon: Folder, field: "path" }],
  ["search", { verb: "Search", icon: Search, field: "pattern" }],
  ["edit", { verb: "Edit", icon: Pencil, field: "path" }],
  ["write", { verb: "Write", icon: FilePlus, field: "path" }],
  ["bash", { verb: "Run", icon: SquareTerminal, field: "command" }],
  ["ask", { verb: "Ask", icon: MessageCircleQuestion, field: "question" }],
]);

/** The arguments are as the model wrote them, which may not be JSON. The call's result then says so. */
function subjectOf(text: string, field = ""): string {
  try {
    const subject: unknown = JSON.parse(text)[field];
    return typeof subject === "string" ? subject : "";
  } catch {
    return "";
  }
}

export function ToolCard({ call, isRunning }: { call: EntryOf<"tool">; isRunning: boolean }): ReactNode {
  const { name, result } = call;
  const other: ToolLook = name.startsWith("submit_") ? { verb: "Submit", icon: Send } : { verb: name, icon: Wrench };
  const { verb, icon: Icon, field } = TOOLS.get(name) ?? other;
  const subject = subjectOf(call.arguments, field);
  if (name === "ask" && subject && !result?.isError) {
    return (
      <div className="my-1.5 flex gap-2">
        <Icon role="img" aria-label="Question" className="mt-0.75 text-faint" />
        <Markdown>{subject}</Markdown>
      </div>
    );
  }
  return (
    <Disclosure
      className={ROW}
      summary={
        <>
          {isRunning ? <Spinner className="text-running" /> : <Icon className="text-faint" />}
          <span className="max-w-40 shrink-0 truncate">{verb}</span>
          <span className="min-w-0 flex-1 truncate font-mono text-xs text-ink">{subject}</span>
          {result?.lines && <LineCounts {...result.lines} />}
          {result?.isError && <CircleX role="img" aria-label="Failed" className="text-bad" />}
        </>
      }
    >
      <div className="mt-1 mb-2 space-y-1">
        {name === "bash" && <Output label="Command">{subject}</Output>}
        <Output label="Result">{result?.text ?? "No result yet."}</Output>
        {result?.warning && <p className="text-xs text-waiting">{result.warning}</p>}
      </div>
    </Disclosure>
  );
}
