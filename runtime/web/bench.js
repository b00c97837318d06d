// Plays each game in headless Chromium, and prints how soon its first frame came and how many it then showed a second.
// Then it times the swarm there, beside `luajit`.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { exported, fromDisk, games, launch, REPOSITORY, Tab } from "./tests/harness.js";

const KEYS = ["ArrowRight", "ArrowUp", "ArrowLeft", "ArrowDown"];
const TURNS = 20;
const TURN_MILLISECONDS = 500;
const ROUNDS = 5;
/** Entities, and ticks. */
const SWARMS = [
  [2000, 1200],
  [20000, 600],
  [200000, 120],
];

/** Notes when each frame is drawn. */
function noteFrames() {
  const { putImageData } = CanvasRenderingContext2D.prototype;
  window.drawn = [];
  CanvasRenderingContext2D.prototype.putImageData = function (...args) {
    window.drawn.push(performance.now());
    putImageData.apply(this, args);
  };
}

async function measure(browser, name, folder) {
  const tab = await Tab.open(browser, fromDisk(exported(name, folder), "seed=1"), { before: noteFrames });
  await tab.reaches("playing");
  const devtools = await tab.context.newCDPSession(tab.page);
  await devtools.send("Performance.enable");
  const sample = async () => {
    const { metrics } = await devtools.send("Performance.getMetrics");
    const metric = (name) => metrics.find((it) => it.name === name).value;
    return { time: metric("Timestamp"), busy: metric("ThreadTime"), frames: await tab.frame.evaluate("drawn.length") };
  };

  await tab.hold("Enter", 60);
  const start = await sample();
  for (let turn = 0; turn < TURNS; turn++) {
    await tab.page.keyboard.press("z");
    await tab.page.keyboard.press(KEYS[turn % KEYS.length], { delay: TURN_MILLISECONDS });
  }
  const end = await sample();
  await tab.reaches("playing");
  await tab.screenshot(`bench-${name}`);
  const first = await tab.frame.evaluate("drawn[0]");
  await tab.context.close();
  const [frames, seconds, busy] = [end.frames - start.frames, end.time - start.time, end.busy - start.busy];
  const cells = [`${first.toFixed(0)} ms`, (frames / seconds).toFixed(1), `${((1000 * busy) / frames).toFixed(1)} ms`];
  return `| ${[name, ...cells].join(" | ")} |`;
}

/** Notes when each line is printed. */
function notePrints() {
  window.printed = [];
  console.log = () => window.printed.push(performance.now());
}

/** The swarm prints every 120 ticks, so its first line ends the warm-up. */
async function swarmTick(browser, page, entities, ticks) {
  const query = `headless&ticks=${120 + ticks}&arg.entities=${entities}`;
  const tab = await Tab.open(browser, fromDisk(page, query), { before: notePrints });
  await tab.reaches("done");
  const printed = await tab.frame.evaluate("printed");
  await tab.context.close();
  return (printed.at(-1) - printed[0]) / ticks;
}

/** In alternating rounds, beside native LuaJIT. */
async function measureSwarm(browser, entities, ticks) {
  const page = exported("swarm", join(REPOSITORY, "benches/workloads/swarm"));
  const peerArgs = [join(REPOSITORY, "benches/peers/swarm_expert.lua"), entities, ticks];
  const rounds = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    rounds[0].push(await swarmTick(browser, page, entities, ticks));
    rounds[1].push(JSON.parse(execFileSync("luajit", peerArgs)).ms_per_tick);
  }
  const [own, peer] = rounds.map((times) => times.sort((a, b) => a - b)[ROUNDS >> 1]);
  return `| ${entities} | ${own.toFixed(3)} | ${peer.toFixed(3)} | ${(peer / own).toFixed(2)}x |`;
}

const browser = await launch();
try {
  // The browser is still busy starting.
  await sleep(1000);
  console.log(`Chromium ${browser.version()}\n`);
  console.log("| game | first frame | frames a second | the page's processor time, a frame |\n|---|--:|--:|--:|");
  for (const [name, folder] of games()) console.log(await measure(browser, name, folder));
  console.log("\n| swarm, rules | Chromium, ms a tick | native LuaJIT | ratio |\n|--:|--:|--:|--:|");
  for (const [entities, ticks] of SWARMS) console.log(await measureSwarm(browser, entities, ticks));
} finally {
  await browser.close();
}
