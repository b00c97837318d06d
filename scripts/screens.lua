-- What each scene draws over the world, in screen coordinates.

local CREAM, GOLD, PINK, GREY = "#fff3c8", "#ffd166", "#ffa9b8", "#8585a8"

local CAST = {
	{ sprite = "cook.png", name = "COOK", habit = "wants bacon", color = "#f5504a" },
	{ sprite = "hound.png", name = "HOUND", habit = "tracks your steps", color = "#74dff0" },
	{ sprite = "witch.png", name = "WITCH", habit = "cackles and swoops", color = "#c48cff" },
	{ sprite = "farmer.png", name = "FARMER", habit = "has a poor nose", color = "#a5e05a" },
}

local function centered(text: string, x: number, y: number, color: Color)
	draw.text(text, x, y, { align = "center", color = color })
end

-- Kept above the middle, so that it never hides the pig as a round starts.
local function banner(heading: string, hint: string, color: Color)
	local x = draw.width / 2
	draw.rect(x - 72, 38, 144, 44, "#120c1fe8")
	draw.rect(x - 71, 39, 142, 42, color, "line")
	draw.text(heading, x, 44, { align = "center", color = color, scale = 2 })
	centered(hint, x, 66, CREAM)
end

local screens = {}

function screens.title()
	local tick, middle = world.tick(), draw.width / 2
	draw.sprite("title.png", 0, 0)
	draw.sprite("pig.png", tick % 480 - 48, 99, { frame = { 16, 16 }, index = 3 + tick // 5 % 4 })
	for i, ghost in CAST do
		local x = middle + (i - 2.5) * 92
		draw.sprite(ghost.sprite, x - 8, 128, { frame = { 16, 20 }, index = (tick // 15 + i) % 2 })
		centered(ghost.name, x, 149, ghost.color)
		centered(ghost.habit, x, 159, GREY)
	end
	centered("Press Enter", middle, 178, if tick % 60 < 30 then CREAM else GOLD)
	centered("Arrows or WASD to trot, P to pause", middle, 191, GREY)
end

function screens.hud()
	local right, bottom = draw.width - 8, draw.height - 14
	draw.text("SCORE", 8, 5, GREY)
	draw.text(game.score, 37, 5, CREAM)
	draw.text(`BEST  {game.best}`, right, 5, { align = "right", color = GREY })
	centered(`LEVEL {game.level}`, draw.width / 2, 5, GOLD)
	for i = 1, game.lives do
		draw.sprite("pig.png", i * 17 - 11, bottom - 3, { frame = { 16, 16 } })
	end
	draw.sprite("truffle.png", right - 4, bottom + 3)
	draw.text(world.count("food"), right - 8, bottom, { align = "right", color = GREY })
end

function screens.ready()
	screens.hud()
	banner("READY?", "They can smell you...", GOLD)
end

function screens.paused()
	screens.hud()
	banner("PAUSED", "Press P to go on", GOLD)
end

function screens.cleared()
	screens.hud()
	banner("DELICIOUS!", `Level {game.level} cleared`, PINK)
end

function screens.over()
	screens.hud()
	banner("GAME OVER", "Press Enter", "#f5504a")
end

return screens
