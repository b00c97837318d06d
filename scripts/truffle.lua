-- Eat them all to clear the level.

entity("truffle", { tags = { "food" }, size = { 4, 4 }, view = { sprite = "truffle.png" } })

collide("pig", "truffle", function(_: Entity, truffle: Entity)
	truffle:despawn()
	game:send("ate", 10)
end)
