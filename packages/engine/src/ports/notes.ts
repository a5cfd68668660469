/** Renders one of the engine's sentences for a model, from the YAML files in `prompts/notes`. */
export type Note = (name: string, values?: Record<string, unknown>) => string;
