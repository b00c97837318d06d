-- Every tenth acorn mends a heart.

local SPARKLE: Particles = { count = 8, colors = { "#ffffff", "#ffd860" }, size = { 2, 1 }, drag = 3 }

entity("acorn", {
	size = { 10, 10 },
	view = { sprite = "things.png", frame = { 16, 16 }, animations = { bob = { 0, 1, fps = 3 } }, animation = "bob" },
})

collide("fox", "acorn", function(fox: Entity, acorn: Entity)
	fox.acorns += 1
	if fox.acorns % 10 == 0 then
		fox.hearts = math.min(fox.hearts + 1, 3)
	end
	world.particles(acorn.x, acorn.y, SPARKLE)
	audio.play("acorn.wav")
	acorn:despawn()
end)
