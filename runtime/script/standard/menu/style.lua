-- How menus and dialogue look, sound and read, and the pieces that both are drawn from.

local check = require("@snout/menu/check")

local style = {}

-- A `MenuStyle` with its defaults filled in.
type Style = { [string]: any }

local SHAPE = {
	font = "string",
	markup = "boolean or table",
	text = "string",
	dim = "string",
	accent = "string",
	highlight = "string",
	panel = "string",
	border = "string",
	shade = "string",
	padding = "number",
	spacing = "number",
	align = "string",
	reveal_speed = "number",
	draw_panel = "function",
	sounds = "table",
	translate = "function",
}
local SOUNDS = { move = "string", confirm = "string", back = "string", letter = "string" }

local shared: Style = {
	text = "#fff4e0",
	dim = "#857d9c",
	accent = "#ffd166",
	highlight = "#ffffff1c",
	panel = "#1c1830f4",
	border = "#5a5280",
	shade = "#0a081480",
	padding = 6,
	spacing = 3,
	reveal_speed = 45,
	sounds = {},
}

function style.check(changes: MenuStyle?)
	if changes then
		check.shape("a menu's style", changes, SHAPE)
		check.shape("a menu's sounds", changes.sounds or {}, SOUNDS)
	end
end

local function overlay(base: Style, changes: any): Style
	for key, value in changes :: Style do
		base[key] = value
	end
	return base
end

function style.change(changes: MenuStyle)
	style.check(changes)
	overlay(shared, changes)
end

function style.with(changes: MenuStyle?): Style
	return if changes then overlay(table.clone(shared), changes) else shared
end

-- The words to show, in the player's language.
function style.words(look: Style, text: MenuText | number): string
	local words = tostring(if type(text) == "function" then text() else text)
	local translate: ((string) -> string?)? = look.translate
	return translate and translate(words) or words
end

function style.measure(look: Style, words: string, wrap: number?): (number, number)
	return draw.text_size(words, { font = look.font, markup = look.markup, width = wrap })
end

function style.line_height(look: Style): number
	return (select(2, style.measure(look, "A")))
end

function style.write(look: Style, words: string, x: number, y: number, color: Color, align: string?, wrap: number?)
	draw.text(words, x, y, { font = look.font, markup = look.markup, color = color, align = align, width = wrap })
end

function style.panel(look: Style, x: number, y: number, width: number, height: number)
	local draw_panel: ((number, number, number, number) -> ())? = look.draw_panel
	if draw_panel then
		draw_panel(x, y, width, height)
		return
	end
	draw.rect(x + 1, y + 1, width - 2, height - 2, look.panel)
	draw.rect(x + 1, y, width - 2, 1, look.border)
	draw.rect(x + 1, y + height - 1, width - 2, 1, look.border)
	draw.rect(x, y + 1, 1, height - 2, look.border)
	draw.rect(x + width - 1, y + 1, 1, height - 2, look.border)
end

-- A small triangle with its tip at `x, y`. One of `dx` and `dy` is 1 or -1, and the other 0.
function style.arrow(x: number, y: number, dx: number, dy: number, color: Color)
	for back = 0, 2 do
		draw.line(x - back * (dx + dy), y - back * (dy + dx), x - back * (dx - dy), y - back * (dy - dx), color)
	end
end

function style.picture(picture: MenuPicture, x: number, y: number)
	draw.sprite(picture.sprite, x, y, { frame = picture.frame, index = picture.index })
end

function style.play(look: Style, sound: string)
	if look.sounds[sound] then
		audio.play(look.sounds[sound])
	end
end

return style
