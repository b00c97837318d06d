-- The power pellet: a mushroom that lets the pig eat ghosts for a while.

entity("glowcap", {
	tags = { "food" },
	size = { 6, 6 },
	view = {
		sprite = "glowcap.png",
		frame = { 24, 24 },
		animations = { glow = { 0, 1, 2, 1, fps = 6 } },
		animation = "glow",
	},
})

collide("pig", "glowcap", function(_: Entity, glowcap: Entity)
	glowcap:despawn()
	world.send("ghost", "scare")
	game.bounty = 200
	game:send("ate", 50)
end)
