// The messages between the page and the program. `src/page.rs` declares and explains the same ones.

export type Point = [x: number, y: number];
export type Status = "playing" | "failed" | "quit" | "done";
export type StandardAction = "left" | "right" | "up" | "down" | "a" | "b" | "start";

export interface Slice {
  address: number;
  length: number;
}

export interface Room {
  size: Point;
  pixelRatio: number;
  fullscreen: boolean;
}

export interface Frame {
  pixels: Slice;
  size: Point;
  corner: Point;
  scale: number;
  showsCursor: boolean;
  status: Status;
}

export type InputEvent =
  | { type: "button"; code: string; down: boolean }
  | { type: "label"; code: string; typed: string }
  | { type: "text"; text: string }
  | { type: "pointer"; at: Point }
  | { type: "wheel"; notches: Point }
  | { type: "touch"; id: number; at: Point | null }
  | { type: "onScreen"; action: StandardAction; down: boolean }
  | { type: "pad"; id: number; buttons: number[]; axes: number[] }
  | { type: "unplugged"; id: number }
  | { type: "focus"; focused: boolean };

/** Queues an event for the next frame. */
export type Emit = (event: InputEvent) => void;

export type Command =
  | { type: "start"; name: string; query: [string, string][]; randomSeed: number }
  | { type: "frame"; milliseconds: number; room: Room; events: InputEvent[] }
  | { type: "mix"; frames: number }
  | { type: "restart" }
  | { type: "sendRecording" };

export type Request =
  | { type: "fail"; message: string }
  | { type: "print"; text: string }
  | ({ type: "show" } & Frame)
  | { type: "play"; samples: Slice }
  | { type: "fullscreen"; on: boolean }
  | { type: "rumble"; pad: number; strength: number; seconds: number }
  | { type: "download"; recording: Slice }
  | { type: "getItem"; key: string }
  | { type: "setItem"; key: string; text: Slice }
  | { type: "removeItem"; key: string };

export type Answer = { Ok: string | null } | { Err: string };
