-- Ten Thousand Rats: keep a wizard's cat alive until dawn.
-- No Lua runs for a rat until something happens to it, which is why there can be so many.

require("ruins")
require("rat")
require("cat")
require("bolt")
require("wisp")
require("nova")
require("pickups")
require("game")
