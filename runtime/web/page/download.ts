// Gathers the files that the page holds. Each is base64 in many small scripts, which run as they arrive.

import { element } from "./elements";

type FileName = "program" | "game";

const progress = element("progress", HTMLProgressElement);

class Download {
  readonly parts: Uint8Array<ArrayBuffer>[] = [];
  end: () => void = () => {};
  readonly whole = new Promise<Blob>((resolve, reject) => {
    this.end = () => resolve(new Blob(this.parts.splice(0)));
    addEventListener("load", () => reject(new Error("The game's download was cut short. Try loading it again.")));
  });
}

export const files: Record<FileName, Download> = { program: new Download(), game: new Download() };

export function add(file: FileName, base64: string): void {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  files[file].parts.push(bytes);
  progress.value += base64.length;
  // Otherwise the document would keep the text.
  document.currentScript?.remove();
}

export function end(file: FileName): void {
  files[file].end();
}
