// The page's elements, and the state on its body that the style sheet goes by.

import type { Status } from "./messages";

type PageStatus = Status | "loading" | "choosing" | "broken";
type Flag = "touch" | "no-pad" | "unfocused" | "can-fullscreen" | "recording";

export function element<T extends HTMLElement>(id: string, type: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no #${id}`);
  return found;
}

export function hasStatus(status: PageStatus): boolean {
  return document.body.dataset.status === status;
}

export function setStatus(status: PageStatus): void {
  if (!hasStatus(status)) document.body.dataset.status = status;
}

/** With no `on`, it toggles the flag. */
export function setFlag(flag: Flag, on?: boolean): void {
  document.body.classList.toggle(flag, on);
}

/** For a fault that the game can't go on from. */
export function showFailure(error: unknown): void {
  const message = error instanceof Error ? error.message : String(error);
  console.error("error: %s", message);
  element("failure", HTMLElement).textContent = message;
  setStatus("broken");
}
