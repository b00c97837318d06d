-- A spring.

entity("mushroom", {
	size = { 12, 4 },
	model = { power = 480 },
	view = {
		sprite = "things.png",
		frame = { 16, 16 },
		animations = { still = { 5 }, spring = { 6, 5, 6, 5, fps = 14, loop = false } },
	},
	initial = "still",
	states = {
		still = { view = { animation = "still" } },
		spring = { view = { animation = "spring" }, on = { { animation_end = true, go = "still" } } },
	},
})

collide("fox", "mushroom", function(fox: Entity, mushroom: Entity)
	fox:send("bounce", mushroom.power)
	mushroom:go("spring")
	audio.play("boing.wav")
end)
