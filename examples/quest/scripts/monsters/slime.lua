-- Crouches, as a warning, and then hops at the hero.

local monster = require("./monster")

entity("slime", {
	extends = "monster",
	tags = { "walker" },
	view = {
		sprite = "art/slime.png",
		animations = { wobble = { 0, 1, fps = 4 }, crouch = { 2 }, hop = { 3, 4, 4, 3, fps = 10 } },
		animation = "wobble",
		light = { radius = 26, color = "#6ee8" },
	},
	states = {
		idle = {
			steer = { wander = true, speed = 10 },
			on = { { every = { 0.5, 1 }, when = monster.sees_hero(80), go = "crouching" } },
		},
		crouching = { tags = { "harmful" }, view = { animation = "crouch" }, on = { { after = 0.35, go = "hopping" } } },
		hopping = {
			tags = { "harmful" },
			view = { animation = "hop" },
			steer = { seek = "hero", speed = 75 },
			on = { { animation_end = true, go = "idle" } },
		},
	},
})
