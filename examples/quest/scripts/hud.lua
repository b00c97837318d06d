-- What each scene draws over the world, in screen coordinates.

local progress = require("./progress")
local words = require("./words")

local CREAM, GOLD, INK = "#f5e3c4", "#ffe887", "#1d1428"

local function hearts()
	draw.panel("art/panel.png", 3, 3, 11 * progress.most_hearts() + 11, 19)
	for heart = 1, progress.most_hearts() do
		local index = if heart <= game.progress.hearts then 0 else 1
		local beat = if heart == game.progress.hearts and world.tick() % 50 < 8 then 1 else 0
		draw.sprite("art/icons.png", heart * 11 - 2, 7 - beat, { frame = { 12, 12 }, index = index })
	end
end

local function boss_bar(moth: Entity)
	draw.text(words.translate("moth"), 160, 156, { align = "center", color = CREAM, outline = INK })
	draw.rect(98, 167, 124, 8, INK)
	draw.rect(99, 168, 122, 6, "#c47c2c", "line")
	draw.rect(100, 169, 120 * moth.hp / moth.most_hp, 4, "#a64e86")
	draw.rect(100, 169, 120 * moth.hp / moth.most_hp, 1, "#f5aebc")
end

local function banner()
	local color = draw.rgb(255, 232, 135, math.min(game.banner_seconds * 2, 1) * 255)
	draw.text(`— {words.translate(game.banner)} —`, 160, 22, { align = "center", color = color, outline = INK })
end

local hud = {}

function hud.play()
	draw.sprite("art/vignette.png", 0, 0)
	if game.letterbox > 0 then
		draw.rect(0, 0, draw.width, game.letterbox, "#000")
		draw.rect(0, draw.height - game.letterbox, draw.width, draw.height, "#000")
	elseif game.progress.bag.sword then
		hearts()
		banner()
	end
	local moth = world.first("moth:fighting")
	if moth then
		boss_bar(moth)
	end
end

function hud.title()
	draw.sprite("art/vignette.png", 0, 0)
	draw.sprite("art/logo.png", 68, 6)
	draw.sprite("art/flame.png", 193, 3, { frame = { 12, 20 }, index = world.tick() // 6 % 6 }) -- the dot on the i
end

function hud.the_end()
	hud.title()
	draw.text(words.translate("The End"), 160, 140, { align = "center", color = GOLD, outline = INK, scale = 2 })
	draw.text(progress.clock(game.progress), 160, 163, { align = "center", color = CREAM, outline = INK })
end

return hud
