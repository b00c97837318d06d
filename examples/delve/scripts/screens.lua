-- What each scene draws over the world, in screen coordinates.

local mole = require("mole")

local WHITE, GOLD, GREY, PANEL = "#fff4dc", "#ffd860", "#9484a4", "#1a1420e8"

local screens = {}

local function centered(text: string, y: number, color: string, scale: number?)
	draw.text(text, draw.width / 2, y, { align = "center", color = color, scale = scale })
end

local function counter(index: number, count: number, x: number)
	draw.sprite("loot.png", x, 203, { frame = { 12, 12 }, index = index })
	draw.text(count, x + 13, 206, WHITE)
end

local function hud()
	local hero = game.mole
	draw.rect(0, 204, draw.width, 12, PANEL)
	for i = 1, hero.most_hp do
		draw.sprite("heart.png", i * 8 - 5, 207, { frame = { 7, 6 }, index = if i <= hero.hp then 0 else 1 })
	end
	counter(3, hero.power, 86)
	counter(2, hero.oil, 108)
	counter(0, hero.gold, 132)
	draw.text(`B{game.depth}`, 172, 206, GOLD)
	draw.text(game.news, draw.width - 3, 206, { align = "right", color = GREY })
end

local function banner(heading: string, hint: string)
	hud()
	draw.rect(0, 72, draw.width, 52, PANEL)
	centered(heading, 80, GOLD, 2)
	centered(hint, 106, WHITE)
end

function screens.title()
	for ring = 1, 4 do
		draw.circle(draw.width / 2, 108, 12 + ring * 9 + math.sin(world.tick() / 20 + ring), "#ffa8500e")
	end
	centered("DELVE", 16, GOLD, 4)
	for i, name in { "troll", "rat", "mole", "bat", "eye" } do
		local tint = if name == "mole" then "#fff" else "#8078a8"
		local x, index = draw.width / 2 + (i - 3) * 66 - 18, world.tick() // 20 % 2
		draw.sprite(`{name}.png`, x, 90, { frame = { 12, 12 }, index = index, scale = 3, flip_x = i > 3, tint = tint })
	end
	centered("The sunstone lies five floors down.", 168, GREY)
	centered(if game.has_save then "Click to go on" else "Click to begin", 186, WHITE)
end

function screens.play()
	local route = if #game.mole.route > 0 then game.mole.route else mole.route_to_pointer(game.mole)
	for i, cell in route do
		local x, y = camera.to_screen(map.center(cell.col, cell.row))
		if i < #route then
			draw.rect(x - 1, y - 1, 2, 2, "#ffd860b0")
		else
			draw.rect(x - 6, y - 6, 12, 12, GOLD, "line")
		end
	end
	hud()
end

function screens.lost()
	banner("THE LANTERN GOES OUT", `Floor {game.depth}, with {game.mole.gold} gold. Click to try again.`)
end

function screens.won()
	banner("THE SUNSTONE IS YOURS", `And {game.mole.gold} gold. Click to delve again.`)
end

return screens
