-- Paces up and down its ledge. Land on it, and don't walk into it.

local SHELL: Particles = { colors = { "#c0a8ff", "#7c58d8" }, gravity = 200, size = { 2, 1 } }

local function turn(self: Entity)
	self.vx = -self.vx
end

local function set_off(self: Entity)
	self.y += 3 -- from the middle of its tile to the ground
	self.vx = -self.speed
end

local function is_at_edge(self: Entity): boolean
	return not map.solid(map.cell(self.x + math.sign(self.vx) * 8, self.y + 12))
end

local function squash(self: Entity)
	self.vx = 0
	world.particles(self.x, self.y, SHELL)
	audio.play("stomp.wav")
end

local function vanish(self: Entity)
	self:despawn()
end

entity("beetle", {
	size = { 12, 10 },
	model = { speed = 25 },
	view = {
		sprite = "things.png",
		frame = { 16, 16 },
		origin = { 8, 11 },
		layer = 1,
		face = "flip",
		animations = { walk = { 2, 3, fps = 6 }, flat = { 4 } },
	},
	init = set_off,
	initial = "walk",
	states = {
		walk = { view = { animation = "walk" }, on = { { when = is_at_edge, run = turn } } },
		flat = { view = { animation = "flat" }, enter = squash, on = { { after = 0.5, run = vanish } } },
	},
})

collide("beetle", "ground", { response = "bounce" })

collide("fox", "beetle:walk", function(fox: Entity, beetle: Entity, contact: Contact)
	-- The normal points at the fox, so it points up when the fox comes from above.
	if contact.ny < 0 and fox.state ~= "hurt" then
		beetle:go("flat")
		fox:send("bounce", 240)
	else
		fox:send("hurt")
	end
end)
