// What a script sees as its window: focus and fullscreen.

import { element, setFlag } from "./elements";
import type { Emit } from "./messages";

export class GameWindow {
  /** Set while a request waits for the gesture that the browser demands. */
  private wantsFullscreen = false;

  constructor(private readonly emit: Emit) {
    addEventListener("focus", () => this.reportFocus());
    addEventListener("blur", () => this.reportFocus());
    document.addEventListener("fullscreenchange", () => {
      this.wantsFullscreen = false;
    });
    setFlag("can-fullscreen", Boolean(document.fullscreenEnabled));
    element("fullscreen", HTMLElement).addEventListener("click", () => this.toggleFullscreen());
    // An iframe has no focus until it takes it, and a finger doesn't always give it.
    addEventListener("pointerdown", () => focus());
    focus();
    this.reportFocus();
  }

  private reportFocus(): void {
    const focused = document.hasFocus();
    setFlag("unfocused", !focused);
    this.emit({ type: "focus", focused });
  }

  /** Returns whether this page may be fullscreen. */
  toggleFullscreen(): boolean {
    this.setFullscreen(!document.fullscreenElement);
    return document.fullscreenEnabled;
  }

  setFullscreen(on: boolean): void {
    this.wantsFullscreen = on && document.fullscreenEnabled && !document.fullscreenElement;
    if (!on && document.fullscreenElement) void document.exitFullscreen();
    this.enterFullscreenIfWanted();
  }

  enterFullscreenIfWanted(): void {
    if (this.wantsFullscreen) document.documentElement.requestFullscreen({ navigationUI: "hide" }).catch(() => {});
  }
}
