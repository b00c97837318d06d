// The maze game, as a player meets it.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { exported, fromDisk, HASH, inIframe, output, PHONE, REPOSITORY, snout, until } from "./harness.js";
import { open } from "./suite.js";

const maze = exported("maze", REPOSITORY);

/** Listens to what reaches the speakers. */
function addMeter() {
  const connect = AudioNode.prototype.connect;
  let meter;
  AudioNode.prototype.connect = function (target) {
    meter ??= new AnalyserNode(this.context);
    if (target === this.context.destination) connect.call(this, meter);
    return connect.call(this, target);
  };
  window.loudness = () => {
    const samples = new Float32Array(2048);
    meter?.getFloatTimeDomainData(samples);
    return Math.max(...samples);
  };
}

/** Plays until some truffles are eaten. Start pauses and resumes in turn, and a pause saves the best score. */
async function score(tab, hold) {
  await hold("start", 2);
  return until(async () => {
    await hold("left", 60);
    await hold("start", 2);
    await tab.frames(2);
    const saved = await tab.frame.evaluate(() => localStorage.getItem("snout/truffle-hunt/game"));
    return Number(/\["best",(\d+)/.exec(saved)?.[1]);
  });
}

const byKeys = (tab) => (action, frames) => tab.hold({ start: "Enter", left: "ArrowLeft" }[action], frames);

for (const [place, address] of Object.entries({ disk: fromDisk, iframe: inIframe })) {
  test(`${place}: it plays by keys, with sound, and keeps its high score over a reload`, async () => {
    const tab = await open(await address(maze, "record"), { before: addMeter });
    assert.equal(await tab.frame.title(), "Truffle Hunt");
    await tab.page.mouse.click(5, 300);
    await until(async () => (await tab.frame.evaluate("loudness()")) > 0.01);
    const best = await score(tab, byKeys(tab));
    await tab.screenshot(`maze-${place}`);

    await tab.page.reload();
    await tab.reaches("playing");
    const recording = readFileSync(await tab.downloadRecording(`reloaded-${place}`), "utf8");
    assert.ok(Number(/"saved".*\["best",(\d+)/.exec(recording)?.[1]) >= best, recording);
  });

  test(`${place}: it plays by touch, with sound`, async () => {
    const tab = await open(await address(maze), { device: PHONE, before: addMeter });
    await tab.holdOnScreen("b", 2);
    await until(async () => (await tab.frame.evaluate("loudness()")) > 0.01);
    await score(tab, (action, frames) => tab.holdOnScreen(action, frames));
    await tab.screenshot(`maze-${place}-phone`);
    await tab.page.setViewportSize({ width: 844, height: 390 });
    await tab.frames(5);
    await tab.screenshot(`maze-${place}-phone-wide`);
  });
}

test("keys and the wheel don't scroll the page around an iframe", async () => {
  const tab = await open(await inIframe(maze));
  await tab.page.mouse.click(5, 300);
  for (const key of ["ArrowDown", "Space", "PageDown", "End"]) await tab.hold(key, 5);
  await tab.page.mouse.wheel(0, 300);
  await tab.frames(30);
  assert.equal(await tab.page.evaluate("scrollY"), 0);

  await tab.frame.evaluate("document.activeElement.blur()");
  await tab.page.evaluate("focus()");
  await tab.frame.waitForSelector("#focus-hint");
  await tab.page.keyboard.press("ArrowDown");
  await until(() => tab.page.evaluate("scrollY > 0"));
});

// `.ci/windows` replays this recording too.
test("a recording made in the browser replays on the desktop", async () => {
  const tab = await open(fromDisk(maze, "ticks=600&hash&record"));
  await tab.hold("Enter", 2);
  while (!tab.lines.some((line) => HASH.test(line))) {
    for (const key of ["ArrowLeft", "ArrowUp", "ArrowRight", "ArrowDown"]) await tab.hold(key, 20);
  }
  const [hash, recording] = [await tab.prints(HASH), await tab.downloadRecording("browser")];
  assert.match(readFileSync(recording, "utf8"), /"pressed":"left"/);
  assert.equal(snout("replay", recording, REPOSITORY, "--headless", "--hash"), hash);
  writeFileSync(output("browser.hash"), hash);
});
