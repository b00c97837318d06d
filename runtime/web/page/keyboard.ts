// Keys by their place on the keyboard, what they type, and what is printed on them.

import { hasStatus, setFlag } from "./elements";
import type { Emit } from "./messages";

declare global {
  interface Navigator {
    /** Only Chromium has it. */
    keyboard?: { getLayoutMap(): Promise<Map<string, string>> };
  }
}

/** The runtime's own keys, by code. Each returns whether it took the press from the browser. */
type Shortcuts = Record<string, () => boolean>;

/** A key that types nothing has a name instead, such as "Enter". */
function isCharacter(key: string): boolean {
  return [...key].length === 1;
}

/** F keys and the likes of Ctrl+R, and Tab and Enter for the page's buttons once the game has stopped. */
function isForBrowser(event: KeyboardEvent): boolean {
  const isShortcut = event.ctrlKey && isCharacter(event.key) && event.code !== "Space";
  const isForButtons = !hasStatus("playing") && (event.code === "Tab" || event.target instanceof HTMLButtonElement);
  return /^F\d+$/.test(event.code) || isShortcut || isForButtons;
}

export function listenToKeyboard(emit: Emit, shortcuts: Shortcuts): void {
  addEventListener("keydown", (event) => {
    const { code, key, ctrlKey, altKey, shiftKey } = event;
    // macOS reports no release of a key that was pressed with Cmd.
    if (event.metaKey) return;
    // Otherwise arrows and space would scroll the page around an iframe.
    if ((!event.repeat && shortcuts[code]?.()) || !isForBrowser(event)) event.preventDefault();
    setFlag("touch", false);
    // Windows reports AltGr as Ctrl and Alt.
    if (isCharacter(key) && (!ctrlKey || altKey)) emit({ type: "text", text: key });
    if (event.repeat) return;
    const isPlain = !(ctrlKey || altKey || shiftKey || event.getModifierState("AltGraph"));
    if (isCharacter(key) && isPlain) emit({ type: "label", code, typed: key });
    emit({ type: "button", code, down: true });
  });
  addEventListener("keyup", ({ code }) => emit({ type: "button", code, down: false }));

  // An iframe may not ask. There, as in other browsers, labels are learnt as their keys are pressed.
  navigator.keyboard?.getLayoutMap().then(
    (layout) => {
      for (const [code, typed] of layout) emit({ type: "label", code, typed });
    },
    () => {},
  );
}
