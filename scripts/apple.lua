-- A windfall, to tempt the pig close to the pen before it rots.

entity("apple", {
	size = { 6, 6 },
	lifetime = 9,
	view = {
		sprite = "apple.png",
		frame = { 12, 12 },
		animations = { bob = { 0, 1, fps = 3 } },
		animation = "bob",
	},
})

collide("pig", "apple", function(_: Entity, apple: Entity)
	game:send("bonus", 250 * game.level, apple)
	apple:despawn()
	world.particles(apple.x, apple.y, { gravity = 120, size = { 2, 1 }, colors = { "#ffc9b8", "#f03e3e" } })
	audio.play("sounds/apple.wav")
end)
