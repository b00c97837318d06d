// The mouse, its wheel, and fingers on the picture.

import { setFlag } from "./elements";
import type { Emit } from "./messages";
import type { Picture } from "./picture";

/** By their bits in `MouseEvent.buttons`. */
const MOUSE_BUTTONS = ["MouseLeft", "MouseRight", "MouseMiddle"];
/** By `WheelEvent.deltaMode`: pixels, lines and pages. */
const UNITS_PER_NOTCH = [100, 3, 1];

export function listenToPointers(emit: Emit, picture: Picture): void {
  let held = 0;
  // A second button goes down in a `pointermove`, so each event is compared with the last.
  function followMouse(event: PointerEvent): void {
    emit({ type: "pointer", at: picture.pointOf(event) });
    for (const [bit, code] of MOUSE_BUTTONS.entries()) {
      if ((event.buttons ^ held) & (1 << bit)) emit({ type: "button", code, down: !(held & (1 << bit)) });
    }
    held = event.buttons;
  }

  const { area } = picture;
  area.addEventListener("pointerdown", (event) => area.setPointerCapture(event.pointerId));
  for (const type of ["pointerdown", "pointermove", "pointerup", "pointercancel"] as const) {
    area.addEventListener(type, (event) => {
      if (event.pointerType !== "touch") return followMouse(event);
      const isDown = type === "pointerdown" || type === "pointermove";
      // Safari's ids can be negative.
      emit({ type: "touch", id: event.pointerId >>> 0, at: isDown ? picture.pointOf(event) : null });
    });
  }

  area.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const units = UNITS_PER_NOTCH[event.deltaMode] ?? 1;
      emit({ type: "wheel", notches: [event.deltaX / units, event.deltaY / units] });
    },
    { passive: false },
  );
  // A middle click would start to scroll, and a right click or a long press would open a menu.
  area.addEventListener("mousedown", (event) => event.button === 1 && event.preventDefault());
  addEventListener("contextmenu", (event) => event.preventDefault());

  setFlag("touch", matchMedia("(pointer: coarse)").matches);
  addEventListener("pointerdown", (event) => event.pointerType === "touch" && setFlag("touch", true));
}
