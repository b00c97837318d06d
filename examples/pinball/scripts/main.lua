-- Moonshot: pinball. There is no map: the table is circles and capsules, which layout.lua places.

require("ball")
require("rail")
require("flipper")
require("bumper")
require("letter")
require("plunger")
require("game")
