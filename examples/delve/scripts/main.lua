-- Delve: a mole goes down five floors for the sunstone.
-- Nothing happens until the mole takes a turn. Then every monster gets the message "turn".

require("actor")
require("mole")
require("monsters")
require("loot")
require("game")
