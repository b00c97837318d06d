-- What each scene draws over the world, in screen coordinates.

local upgrades = require("upgrades")

local WHITE, GOLD, GREEN, GREY, PANEL = "#fff4dc", "#ffe066", "#68f0a0", "#9ca4c8", "#120e20e0"

local function banner(heading: string, hint: string)
	draw.rect(0, 30, draw.width, 48, PANEL)
	draw.text(heading, draw.width / 2, 36, { align = "center", color = GOLD, scale = 2 })
	draw.text(hint, draw.width / 2, 61, { align = "center", color = WHITE })
end

local screens = {}

function screens.title()
	banner("TEN THOUSAND RATS", "Stay alive until dawn. Arrows to walk, Enter to start.")
end

function screens.hud()
	draw.rect(0, 0, draw.width, 17, PANEL)
	draw.rect(0, 15, draw.width * game.gems / game.needed, 2, GREEN)
	for i = 1, game.most_hearts do
		draw.sprite("heart.png", i * 10 - 5, 4, { frame = { 9, 8 }, index = if i <= game.hearts then 0 else 1 })
	end
	draw.text(`Level {game.level}`, 76, 3, GREEN)
	local clock = string.format("Dawn in %d:%02d", game.clock // 60, game.clock % 60)
	draw.text(clock, draw.width / 2, 3, { align = "center", color = GOLD })
	draw.text(`{world.count("rat")} rats, {game.kills} slain`, draw.width - 5, 3, { align = "right", color = GREY })
end

function screens.menu()
	screens.hud()
	banner("LEVEL UP", "Left and right to choose, Enter to take")
	for i, card in game.offer do
		local x, color = draw.width / 2 + (i - 2) * 116, if i == game.choice then GOLD else GREY
		local y = if i == game.choice then 96 else 102
		draw.rect(x - 52, y, 104, 92, "#1c1830")
		draw.rect(x - 52, y, 104, 92, color, "line")
		draw.sprite("icons.png", x - 15, y + 8, { frame = { 10, 10 }, index = card - 1, scale = 3 })
		draw.text(upgrades[card].name, x, y + 45, { align = "center", color = color })
		draw.text(upgrades[card].hint, x, y + 61, { align = "center", color = WHITE, width = 92 })
	end
end

function screens.lost()
	screens.hud()
	banner("OVERRUN", `{game.kills} slain. Your best is {game.best}. Press Enter.`)
end

function screens.won()
	draw.rect(0, 0, draw.width, draw.height, "#ffb06050")
	screens.hud()
	banner("DAWN!", `{game.kills} slain. Your best is {game.best}. Press Enter.`)
end

return screens
