import type { Review } from "@proofloop/engine/protocol";
import { Bot, MessageSquare, MessageSquarePlus, Pencil, Trash2 } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { capitalize } from "../../client/format.ts";
import { isEnter, isEscape } from "../../client/keyboard.ts";
import { Button, IconButton } from "../../ui/button.tsx";
import { Markdown } from "../../ui/markdown.tsx";
import { Badge } from "../../ui/state.tsx";
import { placeName } from "./comment-text.ts";
import { type Comment, changeComment, focusRequest, MAX_COMMENT_CHARACTERS } from "./comments.ts";

export type Finding = Review["issues"][number];

const CARD = "card max-w-2xl border-edge";
const HEADING = "flex h-7 items-center gap-1.5 pr-1 pl-2.5 text-xs text-faint";

interface CommentCardProps {
  taskId: string;
  /** With the lines at which it now stands. */
  comment: Comment;
  isOutdated?: boolean;
  /** Takes the focus back when the box closes. */
  onLeave?(): void;
}

export function CommentCard({ taskId, comment, isOutdated = false, onLeave }: CommentCardProps): ReactNode {
  const { id, text, isOpen, quote } = comment;
  const box = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    if (focusRequest.id !== id || !box.current) return;
    focusRequest.id = null;
    box.current.focus({ preventScroll: true });
    box.current.selectionStart = box.current.value.length;
  });
  const leave = (change: Partial<Comment> | null): void => {
    changeComment(taskId, id, change);
    onLeave?.();
  };
  const finish = (): void => leave(text.trim() === "" ? null : { isOpen: false });
  const place = placeName(comment);
  return (
    <article aria-label={`Your comment on ${place}`} className={`${CARD} has-[textarea:focus]:border-running`}>
      <div className={HEADING}>
        <MessageSquare />
        <span className="font-medium text-ink">You</span>
        <span className="truncate">on {place}</span>
        {isOutdated && <Badge tone="waiting">Outdated</Badge>}
        <span className="ml-auto px-1 whitespace-nowrap">{!isOpen && "Not sent yet"}</span>
        {!isOpen && (
          <IconButton label="Edit the comment" onClick={() => changeComment(taskId, id, { isOpen: true })}>
            <Pencil />
          </IconButton>
        )}
        <IconButton label="Delete the comment" onClick={() => leave(null)}>
          <Trash2 />
        </IconButton>
      </div>
      {isOutdated && (
        <pre className="mx-2.5 mb-1.5 border-l-2 border-edge pl-2 text-xs whitespace-pre-wrap text-muted wrap-anywhere">
          {quote}
        </pre>
      )}
      {isOpen ? (
        <div className="flex items-end gap-2 pr-1.5 pb-1.5 pl-2.5">
          <textarea
            ref={box}
            aria-label={`Comment on ${place}`}
            placeholder="Say what should change…"
            maxLength={MAX_COMMENT_CHARACTERS}
            value={text}
            onChange={(event) => changeComment(taskId, id, { text: event.target.value })}
            onKeyDown={(event) => {
              if (!isEscape(event) && (!isEnter(event) || event.shiftKey)) return;
              event.preventDefault();
              finish();
            }}
            className="field-sizing-content max-h-48 min-h-10 min-w-0 flex-1 resize-none outline-none"
          />
          <Button title="Enter. Shift+Enter starts a new line" onClick={finish}>
            Done
          </Button>
        </div>
      ) : (
        <p className="px-2.5 pb-2 whitespace-pre-wrap wrap-anywhere">{text}</p>
      )}
    </article>
  );
}

export function FindingCard(props: { finding: Finding; isOutdated?: boolean; onAdopt(): void }): ReactNode {
  const { severity, message } = props.finding;
  return (
    <article aria-label="The reviewer's finding" className={CARD}>
      <div className={HEADING}>
        <Bot />
        <span className="font-medium text-ink">Reviewer</span>
        {severity && <span className="truncate">{capitalize(severity)}</span>}
        {props.isOutdated && <Badge tone="waiting">Outdated</Badge>}
        <IconButton label="Make this my comment" className="ml-auto" onClick={props.onAdopt}>
          <MessageSquarePlus />
        </IconButton>
      </div>
      <div className="px-2.5 pb-2">
        <Markdown>{message}</Markdown>
      </div>
    </article>
  );
}
