const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
}

export function formatTokens(tokens: number): string {
  return compact.format(tokens).replace("K", "k");
}

export function formatCost(dollars: number): string {
  return dollars > 0 && dollars < 0.01 ? "<$0.01" : `$${dollars.toFixed(2)}`;
}

export function formatBytes(bytes: number): string {
  if (bytes < 1000) return count(bytes, "byte");
  return bytes < 999_950 ? `${(bytes / 1000).toFixed(1)} kB` : `${(bytes / 1_000_000).toFixed(1)} MB`;
}

export function formatDuration(milliseconds: number): string {
  if (milliseconds < 1000) return `${Math.round(milliseconds)} ms`;
  const seconds = Math.round(milliseconds / 1000);
  if (seconds < 60) return `${Number((milliseconds / 1000).toFixed(1))} s`;
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

export function formatAge(milliseconds: number): string {
  const minutes = Math.floor(milliseconds / 60_000);
  if (minutes < 1) return "now";
  if (minutes < 60) return `${minutes}m`;
  return minutes < 24 * 60 ? `${Math.floor(minutes / 60)}h` : `${Math.floor(minutes / (24 * 60))}d`;
}

export function formatDate(time: number): string {
  return new Date(time).toLocaleDateString("en", { dateStyle: "medium" });
}

export function formatTime(time: number): string {
  return new Date(time).toLocaleTimeString("en", { timeStyle: "short" });
}

export function capitalize(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** The last part of a path or URL. */
export function baseName(location: string): string {
  return location.split("/").findLast((part) => part !== "") ?? location;
}

/** Empty for a path at the top. */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

export function repositoryName(location: string | null | undefined): string {
  return location ? baseName(location.replace(/\.git\/?$/, "")) : "No repository";
}

/** Takes `200000`, `200,000`, `200k`, `1.5M` and `$2.50`. Null for anything else, such as the unclear `2,50`. */
export function parseAmount(text: string): number | null {
  const match = /^\$?\s*(\d{1,3}(?:,\d{3})+|\d*)(\.\d+)?\s*([km]?)$/i.exec(text.trim());
  if (!match) return null;
  const [, whole = "", fraction = "", suffix = ""] = match;
  const exponent = { k: 3, m: 6 }[suffix.toLowerCase()] ?? 0;
  const amount = Number(`${whole.replaceAll(",", "")}${fraction}e${exponent}`);
  return amount > 0 ? amount : null;
}
