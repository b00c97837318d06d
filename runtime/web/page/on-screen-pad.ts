// The pad that is drawn on a touch screen, for the standard actions.

import { element, setFlag } from "./elements";
import type { Emit, StandardAction } from "./messages";

/** As a share of the d-pad's width. */
const DEAD_ZONE = 0.1;
/** The tangent of 30 degrees. Diagonals get less of the circle, so that a straight push is easy to hold. */
const DIAGONAL = 0.577;

function directions(dpad: HTMLElement, { clientX, clientY }: PointerEvent): StandardAction[] {
  const { left, top, width, height } = dpad.getBoundingClientRect();
  const [x, y] = [(clientX - left) / width - 0.5, (clientY - top) / height - 0.5];
  const actions: StandardAction[] = [];
  if (Math.hypot(x, y) < DEAD_ZONE) return actions;
  if (Math.abs(x) > Math.abs(y) * DIAGONAL) actions.push(x < 0 ? "left" : "right");
  if (Math.abs(y) > Math.abs(x) * DIAGONAL) actions.push(y < 0 ? "up" : "down");
  return actions;
}

function actionOf(button: HTMLElement): StandardAction {
  return button.dataset.action as StandardAction;
}

export function listenToOnScreenPad(emit: Emit): void {
  const [pad, dpad] = [element("pad", HTMLElement), element("dpad", HTMLElement)];
  const buttons = [...pad.querySelectorAll<HTMLElement>("[data-action]")];
  const fingers = new Map<number, StandardAction[]>();

  /** A thumb keeps the d-pad wherever it drifts, and can slide from one button to another. */
  function actionsUnder(event: PointerEvent): StandardAction[] {
    if (event.target instanceof Node && dpad.contains(event.target)) return directions(dpad, event);
    const under = document.elementFromPoint(event.clientX, event.clientY);
    return buttons.filter((button) => button === under).map(actionOf);
  }

  function setFinger(id: number, actions: StandardAction[] | null): void {
    if (actions) fingers.set(id, actions);
    else fingers.delete(id);
    const held = [...fingers.values()].flat();
    for (const button of buttons) {
      const [action, wasDown] = [actionOf(button), button.classList.contains("held")];
      const down = button.classList.toggle("held", held.includes(action));
      if (down !== wasDown) emit({ type: "onScreen", action, down });
    }
  }

  pad.addEventListener("pointerdown", (event) => setFinger(event.pointerId, actionsUnder(event)));
  pad.addEventListener("pointermove", (event) => {
    if (fingers.has(event.pointerId)) setFinger(event.pointerId, actionsUnder(event));
  });
  for (const type of ["pointerup", "pointercancel"] as const) {
    addEventListener(type, (event) => setFinger(event.pointerId, null));
  }
  element("toggle-pad", HTMLElement).addEventListener("click", () => setFlag("no-pad"));
}
