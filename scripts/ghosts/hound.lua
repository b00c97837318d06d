-- The hound ignores the air. It roams until it crosses the pig's tracks, then retraces every step.

local function howl()
	audio.play("sounds/howl.ogg")
end

entity("hound", {
	extends = "ghost",
	model = { nap = 3 },
	view = { sprite = "hound.png" },
	states = {
		roam = { on = { { smell = "tracks", above = 60, go = "track" } } },
		track = {
			enter = howl,
			view = { animation = "chase" },
			-- Fresher tracks smell stronger, so uphill is the way that the pig went.
			steer = { follow = "tracks", speed = "speed" },
			on = { { smell = "tracks", below = 1, go = "roam" } },
		},
	},
})
