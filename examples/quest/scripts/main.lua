-- Emberwick: a short adventure. The rooms in assets/rooms/ open in Tiled, where each object's class names a kind.
--
-- Tags tie the kinds together:
--   resident  its room remembers it       obstacle  it blocks a walker       usable   it hears "use"
--   target    the sword sends it "hit"    harmful   touching it hurts

tile("wall", { solid = true })
tile("water") -- not solid, so that light, bats and spores cross it

collide("walker", "water", { response = "block" })
collide("walker", "obstacle", { response = "block" })

audio.load("sounds/village.ogg")
audio.load("sounds/cave.ogg")
audio.load("sounds/boss.ogg")

require("./hero")
require("./sword")
require("./monsters/monster")
require("./monsters/slime")
require("./monsters/bat")
require("./monsters/puffcap")
require("./monsters/spore")
require("./monsters/moth")
require("./things/scenery")
require("./things/fire")
require("./things/gate")
require("./things/bush")
require("./things/chest")
require("./things/door")
require("./things/villagers")
require("./game")
