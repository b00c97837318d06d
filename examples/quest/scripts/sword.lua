-- One swing. The hero attaches it, so it goes wherever the hero does.

entity("sword", {
	radius = 12,
	move = "through",
	lifetime = 0.18,
	model = { angle = 0 },
	view = {
		sprite = "art/slash.png",
		frame = { 48, 48 },
		layer = 1,
		animations = { slash = { 0, 1, 1, 2, 2, 3, fps = 34, loop = false } },
		light = { radius = 36, color = "#cff8" },
	},
	init = function(self: Entity)
		self.view.rotation = self.angle
		audio.play("sounds/swing.wav", { pitch = 0.9 + 0.3 * math.random() })
	end,
})

collide("sword", "target", function(sword: Entity, target: Entity)
	target:send("hit", sword:attached_to())
end)
