-- Eat them all to clear the level.

entity("truffle", { tags = { "food" }, size = { 4, 4 }, view = { sprite = "truffle.png" } })

collide("pig", "truffle", function(_: Entity, truffle: Entity)
	truffle:despawn()
	world.particles(truffle.x, truffle.y, { count = 3, life = 0.2, colors = { "#e0ad6e", "#a8703f" } })
	-- Two pitches in turn sound like chewing.
	audio.play("sounds/munch.wav", { pitch = if world.count("food") % 2 == 0 then 1 else 0.75 })
	game:send("ate", 10)
end)
