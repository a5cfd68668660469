import { memo, type ReactNode } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { markdownPieces } from "./markdown-pieces.ts";

const PLUGINS = [remarkGfm];

const COMPONENTS: Components = {
  // Loading an image would let a model's text send data to any address.
  img: ({ alt }) => <span className="text-faint">[image{alt ? `: ${alt}` : ""}]</span>,
  a: ({ href = "", children }) =>
    /^https?:\/\//i.test(href) ? (
      <a href={href} title={href} target="_blank" rel="noreferrer" className="link">
        {children}
      </a>
    ) : (
      children
    ),
  input: ({ checked }) => (checked ? "☑" : "☐"),
};

const Piece = memo(function Piece({ children }: { children: string }): ReactNode {
  return (
    <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
      {children}
    </ReactMarkdown>
  );
});

/** A model's text. HTML in it is shown as text, and nothing in it is fetched. */
export const Markdown = memo(function Markdown({ children }: { children: string }): ReactNode {
  return (
    <div className="markdown">
      {[...markdownPieces(children).entries()].map(([place, piece]) => (
        <Piece key={place}>{piece}</Piece>
      ))}
    </div>
  );
});
