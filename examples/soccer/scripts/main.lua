-- Scent Soccer, after Alexander Repenning's "Collaborative Diffusion: Programming Antiobjects".
-- Nobody here knows how to pass. The grass works it out: see teams.lua.

require("pitch")
require("ball")
require("player")
require("post")
require("teams")
require("captain")
require("rival")
require("game")
