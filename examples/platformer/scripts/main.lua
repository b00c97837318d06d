-- Acorn Trail: a platformer. Open assets/meadow.tmx in Tiled, and save it while you play.
-- The class of each tile and object there names one of these, and its properties set fields.

tile("ground", { solid = true })
tile("plank", { solid = true })

-- A slope is its height at the left and at the right.
tile("steep_up", { solid = true, slope = { 0, 1 } })
tile("steep_down", { solid = true, slope = { 1, 0 } })
tile("low_up", { solid = true, slope = { 0, 0.5 } })
tile("high_up", { solid = true, slope = { 0.5, 1 } })
tile("high_down", { solid = true, slope = { 1, 0.5 } })
tile("low_down", { solid = true, slope = { 0.5, 0 } })
tile("low", { solid = true, slope = { 0.5, 0.5 } })

require("fox")
require("beetle")
require("brambles")
require("lift")
require("crusher")
require("mushroom")
require("acorn")
require("flag")
require("sign")
require("door")
require("game")
