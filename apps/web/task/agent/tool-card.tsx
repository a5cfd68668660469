import {
  ArrowUpRight,
  BookOpen,
  CircleX,
  FilePlus,
  FileSearch,
  FileText,
  Flag,
  Folder,
  Globe,
  Keyboard,
  type LucideIcon,
  Megaphone,
  MessageCircleQuestion,
  MessageSquare,
  Monitor,
  MousePointer2,
  NotebookPen,
  PackageCheck,
  Pencil,
  Plug,
  Search,
  Send,
  Split,
  SquareTerminal,
  Telescope,
  Wrench,
} from "lucide-react";
import type { ReactNode } from "react";
import { capitalize, count } from "../../client/format.ts";
import { Disclosure } from "../../ui/disclosure.tsx";
import { Markdown } from "../../ui/markdown.tsx";
import { Output } from "../../ui/output.tsx";
import { Sentence } from "../../ui/sentence.tsx";
import { LineCounts, Spinner } from "../../ui/state.tsx";
import { Picture } from "../live/picture.tsx";
import type { ToolCall } from "../log/entries.ts";
import { mcpToolOf } from "../log/tool-call.ts";
import { useWorkbench } from "../workbench-context.ts";

/** A one-line entry of the transcript, whose hover reaches a little past the text. */
export const ROW = "-mx-1.5 w-[calc(100%+0.75rem)]! rounded-md px-1.5 text-muted";
export const DETAILS = "mt-1 mb-2 space-y-1";
export const INDENTED = "my-1 ml-1.5 border-l pl-3.75";

const TOOLS = new Map<string, [verb: string, icon: LucideIcon]>([
  ["read", ["Read", FileText]],
  ["list", ["List", Folder]],
  ["search", ["Search", Search]],
  ["edit", ["Edit", Pencil]],
  ["write", ["Write", FilePlus]],
  ["bash", ["Run", SquareTerminal]],
  ["skill", ["Skill", BookOpen]],
  ["web_search", ["Search the web", Search]],
  ["web_read", ["Read", Globe]],
  ["screen", ["Look at the screen", Monitor]],
  ["keyboard", ["Type", Keyboard]],
  ["mouse", ["Mouse", MousePointer2]],
  ["browser", ["Browser", Globe]],
  ["delegate", ["Delegate", Split]],
  ["submit_sections", ["Hand in", PackageCheck]],
  ["ask", ["Ask", MessageCircleQuestion]],
  ["message", ["Message", MessageSquare]],
  ["note", ["Note", NotebookPen]],
  ["observe", ["Observe", Telescope]],
  ["progress", ["Progress", Flag]],
  ["publish", ["Publish", Megaphone]],
]);

const FAILED = <CircleX role="img" aria-label="Failed" className="text-bad" />;

function ToolCard({ call, isRunning }: { call: ToolCall; isRunning: boolean }): ReactNode {
  const { open } = useWorkbench();
  const { name, subject, result } = call;
  const mcp = mcpToolOf(name);
  const [verb, Icon] = mcp
    ? [mcp.server, Plug]
    : (TOOLS.get(name) ?? (name.startsWith("submit_") ? ["Submit", Send] : [name, Wrench]));
  if (name === "ask" && subject && !result?.isError) {
    return (
      <div className="my-1.5 flex gap-2">
        <Icon role="img" aria-label="Question" className="mt-0.75 text-faint" />
        <Markdown>{subject}</Markdown>
      </div>
    );
  }
  if (name === "message" && subject && !result?.isError) {
    return (
      <p className="my-1.5 flex gap-2">
        <Icon role="img" aria-label="Message" className="mt-0.75 text-faint" />
        <Sentence>{subject}</Sentence>
      </p>
    );
  }
  const summary = (
    <>
      {isRunning ? <Spinner className="text-running" /> : <Icon className="text-faint" />}
      <span className="max-w-40 shrink-0 truncate">{verb}</span>
      <span className="min-w-0 flex-1 truncate font-mono text-xs text-ink">{mcp?.tool ?? subject.slice(0, 300)}</span>
      {result?.lines && <LineCounts {...result.lines} />}
      {result?.isError && FAILED}
    </>
  );
  const warning = result?.warning && <p className="text-xs text-waiting">{result.warning}</p>;
  if (result?.lines && !result.isError) {
    return (
      <>
        <button
          type="button"
          title="Open the diff"
          onClick={() => open(result.seen?.path ?? subject)}
          className={`flex min-h-6 items-center gap-2 text-left hover:bg-hover ${ROW}`}
        >
          {summary}
          <ArrowUpRight className="size-3! text-faint" />
        </button>
        {warning}
      </>
    );
  }
  return (
    <Disclosure className={ROW} summary={summary}>
      <div className={DETAILS}>
        {name === "bash" && <Output label="Command">{subject}</Output>}
        {mcp && subject && <Output label="Input">{subject}</Output>}
        {result?.image && <Picture blob={result.image.blob} label="The screen" />}
        <Output label="Result">{result?.text ?? "No result yet."}</Output>
        {warning}
      </div>
    </Disclosure>
  );
}

function describeLooks(calls: ToolCall[]): string {
  const subjects = (tool: string): number =>
    new Set(calls.filter(({ name }) => name === tool).map(({ subject }) => subject)).size;
  const [files, patterns, folders] = [subjects("read"), subjects("search"), subjects("list")];
  const parts = [
    files > 0 && `read ${count(files, "file")}`,
    patterns > 0 && `searched for ${count(patterns, "pattern")}`,
    folders > 0 && `listed ${count(folders, "folder")}`,
  ];
  return capitalize(parts.filter(Boolean).join(", "));
}

/** One call, or a run of reads and searches folded into a line. */
export function ToolCards({ calls, runningId }: { calls: ToolCall[]; runningId?: string }): ReactNode {
  const cards = calls.map((call) => <ToolCard key={call.id} call={call} isRunning={call.id === runningId} />);
  if (cards.length === 1) return cards;
  return (
    <Disclosure
      className={ROW}
      summary={
        <>
          {runningId ? <Spinner className="text-running" /> : <FileSearch className="text-faint" />}
          <span className="min-w-0 flex-1 truncate">{describeLooks(calls)}</span>
          {calls.some(({ result }) => result?.isError) && FAILED}
        </>
      }
    >
      <div className={INDENTED}>{cards}</div>
    </Disclosure>
  );
}
