// Input and the window, as a script sees them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PNG } from "pngjs";
import { fromDisk, game, inIframe, PHONE, until } from "./harness.js";
import { open } from "./suite.js";

/** Prints each thing that it watches whenever that changes. Its picture is stripes, one pixel wide. */
const { page } = game(
  "probe",
  `input.bind("b", { "q" })
  local last = {}
  local function watch(name, ...)
    local text = name
    for _, value in { ... } do text ..= " " .. tostring(value) end
    if last[name] ~= text then print(text) end
    last[name] = text
  end
  local function hundredths(x, y) return math.round(100 * x), math.round(100 * y) end
  entity("game", {
    init = function()
      window.fill(args.fill ~= nil)
      if args.fullscreen then window.fullscreen(true) end
    end,
    update = function()
      local key = input.last_key()
      if key then print("key", key, input.label(key), input.device()) end
      if key == "f" then window.fullscreen(not window.fullscreen()) end
      if key and tonumber(key) then window.scale(tonumber(key)) end
      if key == "c" then window.cursor(false) end
      if key == "pad_north" then input.rumble(0.5, 0.25) end
      if args.count then print("tick") end
      watch("text", input.text())
      watch("mouse", input.mouse())
      watch("wheel", input.wheel())
      watch("vector", hundredths(input.vector()))
      watch("aim", hundredths(input.aim()))
      watch("trigger", input.trigger("right"))
      watch("held", input.down("a"), input.down("b"))
      watch("focused", window.focused())
      watch("fullscreen", window.fullscreen())
      watch("scale", window.scale())
      local points = {}
      for _, touch in input.touches() do table.insert(points, touch.x .. "," .. touch.y) end
      watch("touches", table.concat(points, " "))
    end,
    view = { background = "#00f", draw = function()
      for x = 0, 319, 2 do draw.rect(x, 0, 1, 180, "#f00") end
    end },
  })`,
);

test("a key goes by its place, and its label and text by the layout", async () => {
  const tab = await open(fromDisk(page));
  const devtools = await tab.context.newCDPSession(tab.page);
  await devtools.send("Input.dispatchKeyEvent", { type: "keyDown", code: "KeyW", key: "z", text: "z" });
  await tab.prints("key\tw\tZ\tkeyboard");
  await tab.prints("text z");
  await tab.prints("vector 0 -100");
});

test("the mouse is in the canvas's pixels, with its buttons, its wheel and its cursor", async () => {
  const tab = await open(fromDisk(page), { device: { viewport: { width: 700, height: 400 }, deviceScaleFactor: 1.5 } });
  // The scale is 3, so a canvas pixel is 2 of the page's, from (30, 20).
  await tab.page.mouse.move(30 + 2 * 100 + 1, 20 + 2 * 50 + 1);
  await tab.prints("mouse 100 50");
  for (const button of ["left", "right", "middle"]) {
    await tab.page.mouse.down({ button });
    await tab.prints(new RegExp(`^key\tmouse_${button}`));
  }
  await tab.page.mouse.wheel(0, 300);
  await tab.prints(/^wheel [23] 0/);
  await tab.page.keyboard.press("c");
  await until(() => tab.frame.evaluate('getComputedStyle(document.getElementById("picture")).cursor === "none"'));
});

test("fingers are touches on the picture, and actions on the on-screen pad", async () => {
  const tab = await open(fromDisk(page), { device: PHONE });
  const { x, y } = await tab.frame.locator("#picture").boundingBox();
  const at = (id, column, row) => ({ id, x: x + column + 0.5, y: y + row + 0.5 });
  await tab.touch("touchStart", [at(1, 10, 20), at(2, 200, 100)]);
  await tab.prints("touches 10,20 200,100");
  await tab.touch("touchEnd");
  await tab.prints("touches ");

  const [right, up, b] = await Promise.all(["right", "up", "b"].map((it) => tab.centerOf(`[data-action=${it}]`)));
  await tab.touch("touchStart", [{ id: 1, ...right }]);
  await tab.prints("key\tpad_right\tPad Right\ttouch");
  await tab.touch("touchMove", [{ id: 1, x: right.x, y: up.y }]);
  await tab.prints("vector 71 -71");
  // The game has bound this action to a key alone.
  await tab.touch("touchStart", [
    { id: 1, x: right.x, y: up.y },
    { id: 2, ...b },
  ]);
  await tab.prints("held false true");
  await tab.touch("touchEnd");
  await tab.prints("vector 0 0");

  await tab.frame.tap("#toggle-pad");
  await tab.frame.waitForSelector("#pad", { state: "hidden" });
});

test("a gamepad's buttons, sticks and triggers arrive, and it rumbles", async () => {
  function plugIn() {
    const playEffect = async (_, effect) => console.log(`rumble ${effect.strongMagnitude} ${effect.duration}`);
    const buttons = Array.from({ length: 17 }, () => ({ value: 0, pressed: false }));
    window.pad = { index: 1, mapping: "standard", buttons, axes: [0, 0, 0, 0], vibrationActuator: { playEffect } };
    navigator.getGamepads = () => [null, window.pad];
  }
  const tab = await open(fromDisk(page), { before: plugIn });
  await tab.frame.evaluate("pad.buttons[3].value = 1");
  await tab.prints("key\tpad_north\tPad Y\tpad");
  await tab.prints("rumble 0.5 250");
  await tab.frame.evaluate("pad.axes = [0.6, 0, 0, -1]; pad.buttons[7].value = 1");
  for (const line of ["vector 50 0", "aim 0 -100", "trigger 1"]) await tab.prints(line);
  await tab.frame.evaluate("pad = null");
  await tab.prints("vector 0 0");
});

test("losing the focus releases the keys", async () => {
  const tab = await open(await inIframe(page));
  await tab.page.mouse.click(5, 300);
  await tab.page.keyboard.down("z");
  await tab.prints("held true false");
  await tab.frame.evaluate(() => {
    document.hasFocus = () => false;
    dispatchEvent(new Event("blur"));
  });
  await tab.prints("held false false");
  await tab.prints("focused false");
});

test("a hidden tab runs no ticks", async () => {
  const tab = await open(fromDisk(page, "arg.count"));
  const setHidden = (value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
    console.log(`hidden ${value}`);
  };
  await tab.frame.evaluate(setHidden, true);
  await tab.prints("hidden true");
  await tab.frames(20);
  assert.deepEqual(tab.lines, []);
  await tab.frame.evaluate(setHidden, false);
  await tab.prints("tick");
});

test("a script, the button and F11 each switch fullscreen, in an iframe", async () => {
  const tab = await open(await inIframe(page, "arg.fullscreen"));
  const becomes = async (on) => {
    await until(() => tab.frame.evaluate(`Boolean(document.fullscreenElement) === ${on}`));
    await tab.prints(`fullscreen ${on}`);
    await tab.frames(5);
  };
  await tab.page.mouse.click(5, 300);
  await becomes(true);
  await tab.page.keyboard.press("f");
  await becomes(false);
  await tab.frame.click("#fullscreen");
  await becomes(true);
  await tab.page.keyboard.press("F11");
  await becomes(false);
});

test("a script's scale holds, up to the largest that fits", async () => {
  const tab = await open(fromDisk(page));
  const width = async () => (await tab.frame.locator("#picture").boundingBox()).width;
  await tab.page.keyboard.press("2");
  await tab.prints("scale 2");
  assert.equal(await width(), 640);
  for (const key of ["9", "8"]) {
    await tab.page.keyboard.press(key);
    await tab.prints(`scale ${key}`);
    await tab.prints("scale 4");
    assert.equal(await width(), 1280);
  }
});

/** The middle row of the screen, as r and b for the stripes, . for black and ? for a blend. */
async function middleRow(query, name, device) {
  const tab = await open(fromDisk(page, query), { device });
  const { data, width, height } = PNG.sync.read(await tab.screenshot(name));
  const letters = { ff0000: "r", "0000ff": "b", "000000": "." };
  const start = (x) => 4 * ((height >> 1) * width + x);
  return Array.from({ length: width }, (_, x) => letters[data.toString("hex", start(x), start(x) + 3)] ?? "?").join("");
}

test("pixels are whole and even, on a screen whose own scale isn't", async () => {
  const device = { viewport: { width: 800, height: 600 }, deviceScaleFactor: 1.25 };
  assert.equal(await middleRow("", "whole", device), `${".".repeat(20)}${"rrrbbb".repeat(160)}${".".repeat(20)}`);
});

test("a game can fill a phone's screen, with only the seams blended", async () => {
  const device = { ...PHONE, viewport: { width: 700, height: 400 } };
  assert.match(await middleRow("arg.fill", "fill", device), /^(r{5,7}\?{0,2}b{5,7}\?{0,2}){160}$/);
});
