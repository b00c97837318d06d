-- Where a hurt fox comes back: the last flag that it raised, or else the level's start.

entity("start", { view = { visible = false } })

entity("flag", {
	size = { 8, 96 }, -- too tall to jump over
	view = { sprite = "things.png", frame = { 16, 16 }, animations = { limp = { 7 }, fly = { 8, 9, fps = 4 } } },
	initial = "down",
	states = {
		down = { view = { animation = "limp" } },
		up = { view = { animation = "fly" } },
	},
})

collide("fox", "flag:down", function(fox: Entity, flag: Entity)
	fox.flag = flag
	flag:go("up")
	audio.play("fanfare.wav", { pitch = 1.5, volume = 0.6 })
end)
