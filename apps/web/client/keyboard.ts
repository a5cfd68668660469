import { type KeyboardEvent as ReactKeyboardEvent, useEffect, useEffectEvent } from "react";

/** Safari ends a composition before the Enter that confirms it, and marks that key with this code alone. */
const COMPOSITION_KEY_CODE = 229;

export function isEnter({ key, nativeEvent }: ReactKeyboardEvent): boolean {
  return key === "Enter" && !nativeEvent.isComposing && nativeEvent.keyCode !== COMPOSITION_KEY_CODE;
}

function isTyping({ target }: KeyboardEvent): boolean {
  return (
    target instanceof Element && target.closest("input, textarea, select, .monaco-editor, [role$=dialog]") !== null
  );
}

/** Single keys, which act only while the person is not typing. */
export function useShortcuts(actions: Record<string, () => void>): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const action = actions[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey || isTyping(event)) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKeyDown(event);
    document.addEventListener("keydown", listener);
    return () => document.removeEventListener("keydown", listener);
  }, []);
}
