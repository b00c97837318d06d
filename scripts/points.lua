-- A number that floats up from where it was won.

local function show(self: Entity)
	draw.text(self.amount, self.x + 1, self.y - 9, { align = "center", color = "#120c1f" })
	draw.text(self.amount, self.x, self.y - 10, { align = "center", color = "#fff3c8" })
end

entity("points", {
	move = "through",
	model = { amount = 0, vy = -30, drag = 3 },
	lifetime = 1,
	view = { draw = show, layer = 4 },
})
