// Exports games with the desktop's `snout`, and opens them in headless Chromium.
//
// SNOUT names that program and SNOUT_RUNTIME the browser's runtime. Screenshots and exports go to SNOUT_OUTPUT.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const REPOSITORY = fileURLToPath(new URL("../../..", import.meta.url));
export const DESKTOP = { viewport: { width: 1280, height: 720 } };
export const PHONE = { viewport: { width: 390, height: 844 }, deviceScaleFactor: 3, hasTouch: true, isMobile: true };
export const HASH = /^[0-9a-f]{16}$/;
/** Only a fault should reach it, even on a busy machine. */
const PATIENCE = 180_000;

export const output = (name) => resolve(process.env.SNOUT_OUTPUT, name);

export function snout(...args) {
  const options = { encoding: "utf8", stdio: ["ignore", "pipe", "pipe"] };
  return execFileSync(process.env.SNOUT, args, options).trim();
}

/** The maze game, and each example that isn't a mod. */
export function games() {
  const examples = readdirSync(join(REPOSITORY, "examples")).map((name) => join(REPOSITORY, "examples", name));
  const isGame = (folder) => !readFileSync(join(folder, "pack.toml"), "utf8").includes("depends");
  return [["maze", REPOSITORY], ...examples.filter(isGame).map((folder) => [basename(folder), folder])];
}

/** Returns the page's path. */
export function exported(name, folder) {
  const page = output(`${name}.html`);
  snout("export", folder, "--runtime", process.env.SNOUT_RUNTIME, "-o", page);
  return page;
}

/** Writes a game, and exports it. */
export function game(name, script, files = {}) {
  const folder = output(name);
  rmSync(folder, { recursive: true, force: true });
  for (const [path, contents] of Object.entries({ "scripts/main.lua": script, ...files })) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), contents);
  }
  return { folder, page: exported(name, folder) };
}

export const fromDisk = (page, query = "") => `${pathToFileURL(page)}?${query}`;

async function serve(html) {
  const server = createServer((_, response) => response.setHeader("Content-Type", "text/html").end(html));
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${server.address().port}/`;
}

/** Serves a page in an iframe, as itch.io does: from another origin than the page around it, which can scroll. */
export async function inIframe(page, query = "", attributes = 'allow="fullscreen; gamepad"') {
  const source = `${await serve(readFileSync(page))}?${query}`;
  return serve(`<!doctype html><meta name="viewport" content="width=device-width">
    <body style="margin: 0; height: 300vh">
    <iframe src="${source}" ${attributes} style="border: 0; width: 100%; height: 100vh"></iframe>`);
}

/** Waits for a truthy result. */
export async function until(attempt, what = attempt) {
  for (const deadline = Date.now() + PATIENCE; Date.now() < deadline; await sleep(50)) {
    const result = await attempt();
    if (result) return result;
  }
  throw new Error(`gave up waiting for ${what}`);
}

export function launch() {
  const onPath = process.env.PATH.split(":").map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** A tab with storage of its own. */
export class Tab {
  /** What has been written to the console. */
  lines = [];
  /** Exceptions that nothing caught, and requests for anything but the page. */
  faults = [];

  static async open(browser, url, { device = DESKTOP, before } = {}) {
    const tab = new Tab();
    tab.context = await browser.newContext(device);
    tab.context.setDefaultTimeout(PATIENCE);
    if (before) await tab.context.addInitScript(before);
    tab.page = await tab.context.newPage();
    tab.page.on("console", (message) => tab.lines.push(message.text().replace("%s ", "").replace(" %s", "")));
    tab.page.on("pageerror", (error) => tab.faults.push(error.message));
    tab.page.on("request", (request) => {
      if (!request.isNavigationRequest() && !request.url().startsWith("blob:")) tab.faults.push(request.url());
    });
    await tab.page.goto(url);
    return tab;
  }

  /** The game's document, in an iframe or not. */
  get frame() {
    return this.page.frames().at(-1);
  }

  async reaches(status) {
    const body = await this.frame.waitForSelector(`body:is([data-status=${status}], [data-status=broken])`);
    if ((await body.getAttribute("data-status")) !== status) throw new Error(this.lines.join("\n"));
  }

  /** Waits for a line, and forgets those up to it. */
  async prints(wanted) {
    const matches = (line) => (wanted instanceof RegExp ? wanted.test(line) : line === wanted);
    await until(() => this.lines.some(matches), { toString: () => `${wanted}, after:\n${this.lines.join("\n")}` });
    return this.lines.splice(0, this.lines.findIndex(matches) + 1).at(-1);
  }

  /** Lets the game run for some of the display's frames. */
  frames(count) {
    return this.frame.evaluate(async (count) => {
      for (let frame = 0; frame < count; frame++) await new Promise(requestAnimationFrame);
    }, count);
  }

  async hold(key, frames) {
    await this.page.keyboard.down(key);
    await this.frames(frames);
    await this.page.keyboard.up(key);
  }

  /** `type` is touchStart, touchMove or touchEnd. */
  async touch(type, touchPoints = []) {
    this.devtools ??= await this.context.newCDPSession(this.page);
    await this.devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
  }

  async centerOf(selector) {
    const { x, y, width, height } = await this.frame.locator(selector).boundingBox();
    return { x: x + width / 2, y: y + height / 2 };
  }

  async holdOnScreen(action, frames) {
    await this.touch("touchStart", [await this.centerOf(`[data-action=${action}]`)]);
    await this.frames(frames);
    await this.touch("touchEnd");
  }

  /** Returns the path of the file. */
  async downloadRecording(name) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.frame.click("#save-recording")]);
    await download.saveAs(output(`${name}.replay`));
    return output(`${name}.replay`);
  }

  /** For a page with `replay` in its query. */
  async replay(recording) {
    await this.reaches("choosing");
    await this.frame.setInputFiles("#recording", recording);
  }

  screenshot(name) {
    return this.page.screenshot({ path: output(`${name}.png`) });
  }
}
