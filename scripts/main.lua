-- Truffle Hunt: a pig, a hedge maze, and four ghosts who hunt by smell.
-- Edit any of these files while you play. Saving changes the game on the spot.

require("pig")
require("maze")
require("ghost")
require("ghosts.cook")
require("ghosts.hound")
require("ghosts.witch")
require("ghosts.farmer")
require("truffle")
require("glowcap")
require("apple")
require("lantern")
require("points")
require("game")
