-- What each scene draws over the world, in screen coordinates.

local CREAM, GOLD, INK = "#fff6e0", "#ffd860", "#2c1c30"

local function icon(index: number, x: number)
	draw.sprite("things.png", x, 1, { frame = { 16, 16 }, index = index })
end

local function banner(heading: string, hint: string)
	draw.rect(0, 36, draw.width, 44, INK .. "d0")
	draw.text(heading, draw.width / 2, 41, { align = "center", color = GOLD, scale = 2 })
	draw.text(hint, draw.width / 2, 64, { align = "center", color = CREAM })
end

local screens = {}

function screens.hud()
	for i = 1, 3 do
		icon(if i <= game.fox.hearts then 13 else 14, i * 10 - 8)
	end
	icon(0, 42)
	draw.text(game.fox.acorns, 58, 5, CREAM)
	draw.text(game.fox.acorns, 57, 4, INK)
	local hint: string? = game.hint
	if hint then
		local width = draw.text_width(hint) + 12
		draw.rect((draw.width - width) / 2, 24, width, 15, INK .. "d0")
		draw.text(hint, draw.width / 2, 27, { align = "center", color = CREAM })
	end
	draw.rect(0, 0, draw.width, draw.height, INK .. string.format("%02x", math.round(game.dark * 255)))
end

function screens.title()
	banner("ACORN TRAIL", "Arrows to run, Z to jump. Press Enter.")
end

function screens.won()
	banner("HOME!", `You brought {game.fox.acorns} acorns. Press Enter.`)
end

function screens.lost()
	banner("OUCH", "No hearts left. Press Enter.")
end

return screens
