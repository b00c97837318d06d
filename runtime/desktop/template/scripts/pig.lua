-- The player, and what it eats.

scent("pig") -- spreads round the bushes, for the bee to follow

entity("pig", {
	size = { 8, 8 },
	model = { speed = 70 }, -- pixels a second
	emits = { pig = 1000 },
	steer = { input = true, speed = "speed" },
	view = {
		sprite = "sprites.png",
		frame = { 12, 12 },
		layer = 1,
		face = "flip",
		animations = { trot = { 0, 1, fps = 6 } },
		animation = "trot",
	},
})

entity("apple", {
	size = { 8, 8 },
	view = { sprite = "sprites.png", frame = { 12, 12 }, index = 4 },
})

collide("pig", "apple", function(_: Entity, apple: Entity)
	world.particles(apple.x, apple.y, { colors = { "#ffd166", "#e5484d" } })
	apple:despawn()
	game.score += 1
end)
