// What a player sees when a script, the page or the browser's storage goes wrong.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { fromDisk, game, inIframe, output, PHONE, REPOSITORY, snout } from "./harness.js";
import { open } from "./suite.js";

const empty = game("empty", 'entity("game", {})');
const counter = game(
  "counter",
  `entity("game", { init = function()
    save.set("runs", (save.get("runs") or 0) + 1)
    print("run", save.get("runs"))
  end })`,
);

test("the page of an empty game is under 2.5 MB gzipped", (t) => {
  const bytes = gzipSync(readFileSync(empty.page)).length;
  t.diagnostic(`${bytes} bytes`);
  assert.ok(bytes < 2_500_000);
});

test("an error shows its screen, offers a recording that repeats it, and can be restarted from", async () => {
  const { folder, page } = game(
    "error",
    `entity("game", {
      init = function() print("started") end,
      on = { { pressed = "a", run = function() error("the bridge is out") end } },
    })`,
  );
  const tab = await open(fromDisk(page), { device: PHONE });
  await tab.prints("started");
  await tab.holdOnScreen("a", 0);
  await tab.reaches("failed");
  await tab.prints(/scripts\/main.lua:3: the bridge is out/);
  await tab.screenshot("error-phone");
  const recording = await tab.downloadRecording("error");
  assert.throws(() => snout("replay", recording, folder, "--headless"), /main.lua:3: the bridge is out/);
  await tab.frame.click("#restart");
  await tab.prints("started");

  await tab.hold("z", 1);
  await tab.reaches("failed");
  await tab.page.keyboard.press("F5");
  await tab.prints("started");
  await tab.reaches("playing");
});

test("an endless loop is stopped, even under pcall", async () => {
  const script =
    'entity("game", { update = function()\nwhile true do pcall(function() while true do end end) end end })';
  const tab = await open(fromDisk(game("loop", script).page), { status: "failed" });
  await tab.prints(/main.lua:2: stopped after running for 5 seconds; is there an endless loop/);
  await tab.screenshot("loop");
});

test("deep recursion ends in a script's error", async () => {
  const { page } = game("recursion", readFileSync(join(REPOSITORY, ".ci/recursion.lua")));
  const tab = await open(fromDisk(page, "headless&ticks=1"), { status: "done" });
  assert.deepEqual(tab.lines, ["every recursion was stopped"]);
});

test("a script that takes too much memory gets an error", async () => {
  const script = `entity("game", { update = function()
    local kept = {}
    while true do table.insert(kept, buffer.create(2 ^ 26)) end
  end })`;
  const tab = await open(fromDisk(game("memory", script).page), { status: "failed" });
  await tab.prints(/memory|5 seconds/);
});

test("a game that quits can be played again", async () => {
  const script =
    'entity("game", { init = function() print("started") end, on = { { pressed = "a", run = world.quit } } })';
  const tab = await open(fromDisk(game("quit", script).page));
  await tab.prints("started");
  await tab.hold("z", 1);
  await tab.reaches("quit");
  await tab.frame.click("#restart");
  await tab.prints("started");
  await tab.reaches("playing");
});

test("a game's title and texts stay text", async () => {
  const title = `</title><script>alert(1)</script>" onload="x &amp; {{snout:game}}`;
  const manifest = `name = '''${title}'''\ntitle = '''${title}'''`;
  const tab = await open(fromDisk(game("markup", 'entity("game", {})', { "pack.toml": manifest }).page));
  const shown = await tab.frame.evaluate(() => [
    document.title,
    document.querySelector("h1").textContent,
    document.body.dataset.name,
  ]);
  assert.deepEqual(shown, [title, title, title]);
});

test("a bad query, a bad recording and a page that is cut short each say so", async () => {
  const failure = (tab) => tab.frame.innerText("#failure");
  const broken = async (url) => failure(await open(url, { status: "broken" }));
  assert.match(await broken(fromDisk(empty.page, "seed=<b>")), /seed .* must be a whole number, not "<b>"/);
  assert.match(await broken(fromDisk(empty.page, "headless")), /needs ticks/);

  const tab = await open(fromDisk(empty.page, "replay"), { status: "choosing" });
  await tab.replay(join(empty.folder, "scripts/main.lua"));
  await tab.reaches("broken");
  assert.match(await failure(tab), /not a recording/);

  writeFileSync(output("cut-short.html"), readFileSync(empty.page).subarray(0, 1_000_000));
  assert.match(await broken(fromDisk(output("cut-short.html"))), /cut short/);
});

test("damaged saved data is kept aside", async () => {
  const tab = await open(fromDisk(counter.page));
  await tab.page.reload();
  await tab.prints("run\t2");
  await tab.frame.evaluate(() => localStorage.setItem("snout/counter/game", "nonsense"));
  await tab.page.reload();
  await tab.prints("run\t1");
  await tab.prints(/damaged; it has been kept as snout\/counter\/game.damaged-1/);
  assert.equal(await tab.frame.evaluate(() => localStorage.getItem("snout/counter/game.damaged-1")), "nonsense");
});

test("with storage that is full or forbidden, the game says so and plays on", async () => {
  function fill() {
    for (let size = 1 << 22; size >= 1; size /= 2) {
      try {
        localStorage.setItem("filler", (localStorage.getItem("filler") ?? "") + "x".repeat(size));
      } catch {}
    }
  }
  await (await open(fromDisk(counter.page), { before: fill })).prints(/can't save .* it is full/);

  const sandboxed = await inIframe(counter.page, "", 'sandbox="allow-scripts"');
  await (await open(sandboxed)).prints(/nothing will be saved.* forbids it/);
});
