export type Deliveries = Record<string, never>;
