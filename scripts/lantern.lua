-- Only scenery: with no size, it collides with nothing.

local function flicker(self: Entity)
	self.view.frame = math.random(0, 1)
end

entity("lantern", {
	view = { sprite = "lantern.png", frame = { 48, 48 }, layer = 1 },
	on = { { every = { 0.1, 0.4 }, run = flicker } },
})
