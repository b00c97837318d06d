// The browser gives the desktop's results, to the bit.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PNG } from "pngjs";
import { exported, fromDisk, game, games, HASH, output, REPOSITORY, snout } from "./harness.js";
import { open } from "./suite.js";

/** Compares the end of a run with that of a `snout` command. */
async function assertEndsAs(tab, name, ...command) {
  await tab.reaches("done");
  const screenshot = output(`${name}-desktop.png`);
  const printed = snout(...command, "--headless", "--hash", "--screenshot", screenshot).split("\n");
  assert.equal(await tab.prints(HASH), printed.at(-1));
  const shown = await tab.frame.evaluate(() => document.getElementById("picture").toDataURL());
  const pixels = (png) => PNG.sync.read(png).data;
  assert.ok(pixels(Buffer.from(shown.split(",")[1], "base64")).equals(pixels(readFileSync(screenshot))));
}

/** Input alone, for a game that has no recording: it presses start and A, and walks about. */
function madeUpRecording(name) {
  const header = { format: 1, seed: 3, args: [], game: name, mods: [], snout: "", system: "" };
  const keys = ["enter", "z", "right", "z", "up", "z", "left", "down"];
  const events = Array.from({ length: 24 }, (_, turn) => {
    const key = keys[turn % keys.length];
    return [1 + 25 * turn, { input: { players: [{ number: 1, held: key, pressed: key }] } }];
  });
  writeFileSync(output(`${name}.replay`), [header, ...events].map((line) => `${JSON.stringify(line)}\n`).join(""));
  return output(`${name}.replay`);
}

for (const [name, folder] of games()) {
  test(`${name}: a recording from the desktop gives the same hash and the same frame`, async () => {
    const file = `${name === "maze" ? "truffle-hunt" : name}.replay`;
    const pinned = join(REPOSITORY, "runtime/script/tests/portable/recordings", file);
    const recording = existsSync(pinned) ? pinned : madeUpRecording(name);
    const tab = await open(fromDisk(exported(name, folder), "replay&hash"), { status: "choosing" });
    await tab.replay(recording);
    await assertEndsAs(tab, name, "replay", recording, folder);
  });
}

test("the query gives the seed, the ticks and the arguments, in real time or headless", async () => {
  const { folder, page } = game(
    "query",
    `entity("game", { model = { sum = 0, count = 0 }, update = function(self)
      self.sum += math.random() + #args.word
      self.count += 1
      if self.count == 30 then print(args.word, self.sum) end
    end })`,
  );
  const command = [folder, "--seed", "18446744073709551615", "--ticks", "40", "--arg", "word=é & 100%s"];
  const query = `seed=18446744073709551615&ticks=40&hash&v=2&arg.word=${encodeURIComponent("é & 100%s")}`;
  for (const more of ["", "&headless&render"]) {
    const tab = await open(fromDisk(page, query + more), { status: "done" });
    await tab.prints(snout(...command, "--headless"));
    await assertEndsAs(tab, "query", ...command);
  }
});

test("every format of picture, sound, font and data loads", async () => {
  const fixtures = join(REPOSITORY, "tests/fixtures/formats");
  const names = readdirSync(fixtures);
  const files = Object.fromEntries(names.map((name) => [`assets/${name}`, readFileSync(join(fixtures, name))]));
  const list = (prefix) => names.filter((name) => name.startsWith(prefix)).map((name) => `"${name}"`);
  const { folder, page } = game(
    "formats",
    `for _, sound in { ${list("tone")} } do audio.load(sound) end
    local loaded = { data.load("a.json").n, data.load("a.toml").n, data.load("a.csv")[1].n, data.load("a.tsv")[1].n }
    font("outline", { file = "hack.ttf", size = 12 })
    font("bitmap", { file = "a.fnt" })
    entity("game", {
      init = function() print(table.concat(loaded, " "), data.load("a.txt")) end,
      view = { draw = function()
        for place, picture in { ${list("flag")}, "dot.gif", "dot.bmp" } do draw.sprite(picture, 30 * place, 40) end
        draw.text("Œuvre, Привет", 10, 80, { font = "outline" })
        draw.text("AA", 10, 100, { font = "bitmap" })
      end },
    })`,
    {
      ...files,
      "assets/dot.gif": Buffer.from("47494638376101000100800000ff00000000002c00000000010001000002024401003b", "hex"),
      "assets/dot.bmp": Buffer.from("424d1e000000000000001a0000000c000000010001000100180000ff0000", "hex"),
      "assets/hack.ttf": readFileSync(join(REPOSITORY, "runtime/tools/assets/hack.ttf")),
      "assets/a.png": readFileSync(join(REPOSITORY, "assets/pig.png")),
      "assets/a.fnt": `info face="a" size=8\ncommon lineHeight=8 base=8 pages=1\npage id=0 file="a.png"
char id=65 x=0 y=0 width=8 height=8 xoffset=0 yoffset=0 xadvance=9 page=0 chnl=15\n`,
      "assets/a.json": '{ "n": 1 }',
      "assets/a.toml": "n = 2",
      "assets/a.csv": "m,n\n0,3\n",
      "assets/a.tsv": "m\tn\n0\t4\n",
      "assets/a.txt": "日本語",
    },
  );
  const tab = await open(fromDisk(page, "headless&ticks=1&hash"), { status: "done" });
  await tab.prints("1 2 3 4\t日本語");
  await assertEndsAs(tab, "formats", folder, "--ticks", "1");
});
