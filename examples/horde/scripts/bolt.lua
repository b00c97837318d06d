-- Flies straight, through `pierce` rats.

local SPEED = 220

local function launch(self: Entity)
	self.vx, self.vy = math.cos(self.angle) * SPEED, math.sin(self.angle) * SPEED
	self.view.rotation = self.angle
end

entity("bolt", {
	size = { 6, 6 },
	model = { angle = 0, pierce = 1 },
	lifetime = 1,
	view = { sprite = "bolt.png", layer = 3 },
	init = launch,
})

collide("bolt", "rat", function(bolt: Entity, rat: Entity)
	rat:send("hit")
	bolt.pierce -= 1
	if bolt.pierce == 0 then
		bolt:despawn()
	end
end)

collide("bolt", "wall", function(bolt: Entity)
	bolt:despawn()
end)
