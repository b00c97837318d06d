// usage: node replay.js RECORDING
//
// Replays a recording of the maze game in the browser, and prints the hash.

import { exported, fromDisk, HASH, launch, REPOSITORY, Tab } from "./harness.js";

const browser = await launch();
try {
  const tab = await Tab.open(browser, fromDisk(exported("maze", REPOSITORY), "replay&hash"));
  await tab.replay(process.argv[2]);
  await tab.reaches("done");
  console.log(await tab.prints(HASH));
} finally {
  await browser.close();
}
