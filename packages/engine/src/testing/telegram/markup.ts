const TAGS = new Set(["b", "strong", "i", "em", "u", "ins", "s", "strike", "del", "code", "pre", "blockquote", "a"]);
const ENTITIES: Record<string, string> = { lt: "<", gt: ">", amp: "&", quot: '"' };

/** The text that is left of Telegram's HTML, or why it is refused. Stricter than Telegram, which lets a bare `>` or `&` pass. */
export function parseMarkup(html: string): { text: string } | { fault: string } {
  const open: string[] = [];
  let text = "";
  for (const { 0: token, 1: slash, 2: tag, 3: entity, index } of html.matchAll(
    /<(\/?)([a-z]+)(?: [^<>]*)?>|&(lt|gt|amp|quot);|[<>&]|[^<>&]+/g,
  )) {
    if (entity) text += ENTITIES[entity];
    else if (!tag && /^[<>&]$/.test(token)) return { fault: `Unescaped "${token}" at offset ${index}` };
    else if (!tag) text += token;
    else if (!TAGS.has(tag)) return { fault: `Unsupported start tag "${tag}" at offset ${index}` };
    else if (!slash) open.push(tag);
    else if (open.pop() !== tag) return { fault: `Unmatched end tag at offset ${index}` };
  }
  return open.length > 0 ? { fault: `Can't find end tag corresponding to start tag "${open.at(-1)}"` } : { text };
}
