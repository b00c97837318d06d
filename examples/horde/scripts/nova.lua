-- A blast that kills the rats within `reach`, and throws back those just beyond.

local function explode(self: Entity)
	for _, rat in world.near("rat", self.x, self.y, self.reach) do
		rat:send("hit")
	end
	for _, rat in world.near("rat", self.x, self.y, self.reach + 24) do
		rat:impulse((rat.x - self.x) * 3, (rat.y - self.y) * 3)
	end
	self:tween({ radius = self.reach + 8 }, 0.25)
	audio.play("boom.wav")
end

local function ring(self: Entity)
	draw.circle(self.x, self.y, self.radius, "#9cf8ff28")
	draw.circle(self.x, self.y, self.radius, "#e0ffff", "line")
end

entity("nova", {
	model = { reach = 0, radius = 0 },
	lifetime = 0.3,
	view = { draw = ring, layer = 3 },
	init = explode,
})
