export interface SearchHit {
  title: string;
  url: string;
  snippet: string;
}

/** The web as an agent may reach it, through the worker. A failure rejects with its cause. */
export interface Web {
  /** Null when the operator has set up no search service. */
  search: ((query: string, signal: AbortSignal) => Promise<SearchHit[]>) | null;
  /** A public page as plain text. `url` is where it was found, after any redirects. */
  read(url: string, signal: AbortSignal): Promise<{ url: string; text: string }>;
}
