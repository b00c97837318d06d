// Loads the program and the game, and starts the player. What this exports is the page's global `download`.

import { files } from "./download";
import { element, setFlag, setStatus, showFailure } from "./elements";
import { Player } from "./player";
import { Program } from "./program";

export { add, end } from "./download";

async function loadProgram(): Promise<Program> {
  const xz = await files.program.whole;
  return Program.load(xz).catch((error: unknown) => {
    throw new Error(`This browser can't run the game. It needs WebAssembly with SIMD and exceptions.\n\n${error}`);
  });
}

function chooseRecording(): Promise<File> {
  const input = element("recording", HTMLInputElement);
  setStatus("choosing");
  return new Promise((resolve) => {
    input.addEventListener("change", () => input.files?.[0] && resolve(input.files[0]));
  });
}

async function start(): Promise<void> {
  const query = new URLSearchParams(location.search);
  // The program compiles while the game is still arriving.
  const [program, game] = await Promise.all([loadProgram(), files.game.whole]);
  await program.leaveFile("game", game);
  if (query.has("replay")) await program.leaveFile("recording", await chooseRecording());
  setFlag("recording", query.has("record"));
  new Player(program, document.body.dataset.name ?? "").start(query);
}

start().catch(showFailure);
