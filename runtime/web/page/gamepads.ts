// Gamepads, which a browser lets a page poll once one of their buttons has been pressed.

import { setFlag } from "./elements";
import type { Emit, InputEvent } from "./messages";

/** An iframe that isn't allowed gamepads throws, and some browsers have none on an insecure origin. */
function connected(): Gamepad[] {
  try {
    return navigator.getGamepads().filter((pad) => pad !== null);
  } catch {
    return [];
  }
}

export class Gamepads {
  /** The last event of each, as JSON. */
  private readonly states = new Map<number, string>();

  constructor(
    private readonly emit: Emit,
    private readonly onPress: () => void,
  ) {}

  poll(): void {
    const pads = connected();
    for (const id of this.states.keys()) {
      if (pads.some((pad) => pad.index === id)) continue;
      this.states.delete(id);
      this.emit({ type: "unplugged", id });
    }
    for (const { index: id, buttons, axes, mapping } of pads) {
      // On a pad that the browser doesn't know, the later axes may be triggers, which rest at -1.
      const sticks = axes.slice(0, mapping === "standard" ? 4 : 2);
      const event: InputEvent = { type: "pad", id, buttons: buttons.map((button) => button.value), axes: sticks };
      const state = JSON.stringify(event);
      if (state === this.states.get(id)) continue;
      this.states.set(id, state);
      this.emit(event);
      if (buttons.some((button) => button.pressed)) {
        setFlag("touch", false);
        this.onPress();
      }
    }
  }

  rumble(id: number, strength: number, seconds: number): void {
    const effect = { duration: seconds * 1000, strongMagnitude: strength, weakMagnitude: strength };
    // Many pads have no motors.
    const motors = connected().find((pad) => pad.index === id)?.vibrationActuator;
    motors?.playEffect("dual-rumble", effect).catch(() => {});
  }
}
