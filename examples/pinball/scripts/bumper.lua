-- Planets and slingshots, which kick the ball away, flash and score.

local KICK = 130 -- pixels a second
local SPARKS: Particles = { count = 8, speed = { 40, 110 }, drag = 4, colors = { "#fff", "#ffd050", "#e04870" } }

local RECOVER: Rule = { after = 0.08, go = "idle" }

entity("planet", {
	radius = 10,
	model = { points = 100, pitch = 1 },
	view = { sprite = "planets.png", frame = { 20, 20 }, layer = 2 },
	initial = "idle",
	states = { idle = {}, hit = { view = { fill = "#fff", scale = 1.2 }, on = { RECOVER } } },
})

entity("sling", {
	extends = "rail",
	model = { points = 10, pitch = 0.5 },
	view = { color = "#40d0b0" },
	initial = "idle",
	states = { idle = {}, hit = { view = { color = "#fff" }, on = { RECOVER } } },
})

local function kick(ball: Entity, bumper: Entity, contact: Contact)
	ball.vx += contact.nx * KICK
	ball.vy += contact.ny * KICK
	bumper:go("hit")
	game:send("score", bumper.points)
	world.particles(contact.x, contact.y, SPARKS)
	audio.play("bump.wav", { pitch = bumper.pitch })
end

collide("ball", "planet", { response = "bounce", restitution = 0.8, enter = kick })
collide("ball", "sling", { enter = kick }) -- it keeps the bounce of a rail
