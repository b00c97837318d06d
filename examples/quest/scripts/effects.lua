-- What makes a blow felt: hit-stop, shake, sparks and smoke.

local options = require("@snout/options")

local effects = { shakes = options.setting("shake", true) }

function effects.shake(pixels: number, seconds: number)
	if effects.shakes() then
		camera.shake(pixels, seconds)
		input.rumble(math.min(pixels / 5, 1), seconds)
	end
end

function effects.sparks(x: number, y: number, count: number)
	world.particles(x, y, {
		count = count,
		speed = { 40, 150 },
		drag = 5,
		size = { 2, 1 },
		colors = { "#fff", "#fd6", "#e53" },
		glow = true,
	})
end

function effects.smoke(x: number, y: number, count: number)
	world.particles(
		x,
		y,
		{ count = count, speed = { 20, 60 }, drag = 4, radius = 3, sprite = "art/puff.png", frame = { 12, 12 } }
	)
end

function effects.blow(victim: Entity, seconds: number)
	world.freeze(seconds)
	effects.shake(seconds * 35, 0.2)
	effects.sparks(victim.x, victim.y - 4, 12)
end

-- Knocks an entity away from another.
function effects.knock(victim: Entity, from: Entity, speed: number)
	local angle = math.atan2(victim.y - from.y, victim.x - from.x)
	victim:impulse(speed * math.cos(angle), speed * math.sin(angle))
end

-- A halo round something that shines, for its view's `draw`.
function effects.halo(x: number, y: number, color: Color, scale: number)
	draw.sprite("art/glow.png", x, y, { origin = { 32, 32 }, tint = color, scale = scale, blend = "add" })
end

return effects
