-- Acorn Trail: a platformer. Open assets/meadow.tmx in Tiled, and save it while you play.
-- The class of each tile and object there names one of these, and its properties set fields.

tile("ground", { solid = true })
tile("plank", { solid = true })

require("fox")
require("beetle")
require("brambles")
require("lift")
require("mushroom")
require("acorn")
require("flag")
require("sign")
require("door")
require("game")
