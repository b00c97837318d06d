// The Rust half of the player, as Emscripten wraps it.

import { XzReadableStream } from "xz-decompress";
import type { Answer, Command, Request, Slice } from "./messages";

interface EmscriptenModule {
  FS: { writeFile(path: string, data: string | Uint8Array, options?: { canOwn: boolean }): void };
  HEAPU8: Uint8Array<ArrayBuffer>;
  wasmTable: WebAssembly.Table;
}

declare function createProgram(hooks: {
  instantiateWasm(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void): void;
  print(line: string): void;
  printErr(line: string): void;
}): Promise<EmscriptenModule>;

export class Program {
  onRequest: (request: Request) => void = () => {};

  private constructor(
    private readonly module: EmscriptenModule,
    private readonly takeCommand: () => void,
  ) {}

  static async load(xz: Blob): Promise<Program> {
    const wasm = new XzReadableStream(xz.stream());
    const code = await WebAssembly.compile(await new Response(wasm).arrayBuffer());
    let program: Program | undefined;
    let entry = 0;
    const module = await new Promise<EmscriptenModule>((resolve, reject) => {
      createProgram({
        instantiateWasm: (imports, done) => WebAssembly.instantiate(code, imports).then(done, reject),
        print(line) {
          const request: Request | { type: "ready"; entry: number } = JSON.parse(line);
          if (request.type === "ready") entry = request.entry;
          else program?.onRequest(request);
        },
        printErr: (line) => console.warn("%s", line),
      }).then(resolve, reject);
    });
    program = new Program(module, module.wasmTable.get(entry));
    return program;
  }

  /** Returns once the program has obeyed, and its requests have been handled. */
  send(command: Command): void {
    this.module.FS.writeFile("message", JSON.stringify(command));
    this.takeCommand();
  }

  answer(answer: Answer): void {
    this.module.FS.writeFile("message", JSON.stringify(answer));
  }

  async leaveFile(name: "game" | "recording", contents: Blob): Promise<void> {
    this.module.FS.writeFile(name, new Uint8Array(await contents.arrayBuffer()), { canOwn: true });
  }

  /** This and `floats` give views, which are valid only while their request is being handled. */
  bytes({ address, length }: Slice): Uint8ClampedArray<ArrayBuffer> {
    return new Uint8ClampedArray(this.module.HEAPU8.buffer, address, length);
  }

  floats({ address, length }: Slice): Float32Array {
    return new Float32Array(this.module.HEAPU8.buffer, address, length);
  }
}
