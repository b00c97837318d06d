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
	world.particles(glowcap.x, glowcap.y, {
		count = 40,
		speed = { 40, 130 },
		drag = 3,
		size = { 2, 1 },
		colors = { "#d8fff4", "#4df0c8", "#1fa896" },
	})
	audio.play("sounds/glowcap.ogg")
	world.send("ghost", "scare")
	game.bounty = 200
	game:send("ate", 50)
end)
