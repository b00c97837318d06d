-- What rats drop. A pickup lies still until it smells the cat nearby, then flies to it.

local function init(self: Entity)
	self.wakes_at = 1000 - game.cat.magnet
end

entity("pickup", {
	size = { 6, 6 },
	move = "through",
	model = { wakes_at = 0 },
	lifetime = 25,
	init = init,
	initial = "lie",
	states = {
		lie = { on = { { smell = "cat", above = "wakes_at", go = "fly" } } },
		fly = { steer = { seek = "cat", speed = 150 } },
	},
})

entity("gem", {
	extends = "pickup",
	view = { sprite = "gem.png", frame = { 7, 8 }, animations = { glint = { 0, 0, 0, 1 } }, animation = "glint" },
})

entity("heart", { extends = "pickup", view = { sprite = "heart.png", frame = { 9, 8 }, layer = 2 } })

collide("cat", "pickup", function(_: Entity, pickup: Entity)
	game:send(pickup.kind)
	pickup:despawn()
	audio.play("gem.wav", { pitch = 1 + math.min(game.gems / game.needed, 1) / 2 })
end)
