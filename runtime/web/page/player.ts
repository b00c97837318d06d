// Runs the program once for each of the display's frames, and carries out its requests.

import { element, hasStatus, setStatus, showFailure } from "./elements";
import { Gamepads } from "./gamepads";
import { listenToKeyboard } from "./keyboard";
import type { Command, Emit, InputEvent, Request } from "./messages";
import { listenToOnScreenPad } from "./on-screen-pad";
import { Picture } from "./picture";
import { listenToPointers } from "./pointers";
import type { Program } from "./program";
import { Speaker } from "./speaker";
import { GameWindow } from "./window";

export class Player {
  private readonly events: InputEvent[] = [];
  private readonly emit: Emit = (event) => this.events.push(event);
  private readonly picture = new Picture();
  private readonly speaker = new Speaker();
  private readonly window = new GameWindow(this.emit);
  private readonly gamepads = new Gamepads(this.emit, () => this.onGesture());
  private nextFrame = 0;

  constructor(
    private readonly program: Program,
    private readonly name: string,
  ) {
    program.onRequest = (request) => this.handle(request);
    listenToKeyboard(this.emit, { F5: () => this.restart(), F11: () => this.window.toggleFullscreen() });
    listenToPointers(this.emit, this.picture);
    listenToOnScreenPad(this.emit);
    // A mouse counts as a gesture when it goes down, and a finger when it lifts.
    for (const type of ["keydown", "pointerdown", "pointerup"]) addEventListener(type, () => this.onGesture());
    element("restart", HTMLElement).addEventListener("click", () => this.restart());
    element("save-recording", HTMLElement).addEventListener("click", () => this.send({ type: "sendRecording" }));
    // A button that kept the focus would take Space and Enter.
    element("toolbar", HTMLElement).addEventListener("mousedown", (event) => event.preventDefault());
    document.addEventListener("visibilitychange", () => this.followVisibility());
  }

  start(query: URLSearchParams): void {
    this.send({ type: "start", name: this.name, query: [...query], randomSeed: Math.floor(Math.random() * 2 ** 32) });
    this.followVisibility();
  }

  /** Browsers allow sound and fullscreen only after one. */
  private onGesture(): void {
    this.speaker.wake();
    this.window.enterFullscreenIfWanted();
  }

  /** Returns whether the game had stopped. */
  private restart(): boolean {
    const hasStopped = hasStatus("failed") || hasStatus("quit");
    if (hasStopped) this.send({ type: "restart" });
    return hasStopped;
  }

  /** A hidden page runs no ticks, and so mixes no sound. */
  private followVisibility(): void {
    cancelAnimationFrame(this.nextFrame);
    if (!document.hidden) this.nextFrame = requestAnimationFrame((time) => this.frame(time));
  }

  private frame(milliseconds: number): void {
    this.gamepads.poll();
    this.send({ type: "frame", milliseconds, room: this.picture.room(), events: this.events.splice(0) });
    const frames = this.speaker.framesDue(milliseconds);
    if (frames > 0 && (hasStatus("playing") || hasStatus("failed"))) this.send({ type: "mix", frames });
    this.followVisibility();
  }

  private send(command: Command): void {
    if (hasStatus("broken")) return;
    try {
      this.program.send(command);
    } catch (error) {
      showFailure(`The game has crashed, perhaps for lack of memory.\n\n${error}`);
    }
  }

  private handle(request: Request): void {
    const { program } = this;
    switch (request.type) {
      case "fail":
        showFailure(request.message);
        break;
      case "print":
        console.log(request.text);
        break;
      case "show":
        this.picture.show(request, program.bytes(request.pixels));
        setStatus(request.status);
        break;
      case "play":
        this.speaker.play(program.floats(request.samples));
        break;
      case "fullscreen":
        this.window.setFullscreen(request.on);
        break;
      case "rumble":
        this.gamepads.rumble(request.pad, request.strength, request.seconds);
        break;
      case "download":
        offerFile(`${this.name}.replay`, program.bytes(request.recording));
        break;
      case "getItem":
        this.useStorage(() => localStorage.getItem(request.key));
        break;
      case "setItem":
        this.useStorage(() => localStorage.setItem(request.key, new TextDecoder().decode(program.bytes(request.text))));
        break;
      case "removeItem":
        this.useStorage(() => localStorage.removeItem(request.key));
        break;
      default:
        request satisfies never;
    }
  }

  /** Storage throws when it is full, or when the browser forbids it. */
  private useStorage(use: () => unknown): void {
    try {
      const item = use();
      this.program.answer({ Ok: typeof item === "string" ? item : null });
    } catch (error) {
      const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
      this.program.answer({ Err: isFull ? "it is full" : "the browser forbids it" });
    }
  }
}

function offerFile(name: string, bytes: BufferSource): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
}
