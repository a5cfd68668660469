export type Catalogue = Record<string, never>;
