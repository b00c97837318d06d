// One browser for a file of tests. Each test's tabs are closed after it, and fail it if they had a fault.

import assert from "node:assert/strict";
import { after, afterEach } from "node:test";
import { launch, Tab } from "./harness.js";

const browser = await launch();
const tabs = [];

after(() => browser.close());

afterEach(async () => {
  const closing = tabs.splice(0);
  await Promise.all(closing.map((tab) => tab.context.close()));
  const faults = closing.flatMap((tab) => tab.faults);
  assert.deepEqual(faults, []);
});

/** Waits for the page to reach `status`. */
export async function open(url, { status = "playing", ...options } = {}) {
  const tab = await Tab.open(browser, url, options);
  tabs.push(tab);
  await tab.reaches(status);
  return tab;
}
