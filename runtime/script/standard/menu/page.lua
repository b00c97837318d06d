-- A page of a menu: a panel with a title, a list and the selected item's hint.

local check = require("@snout/menu/check")
local item = require("@snout/menu/item")
local list = require("@snout/menu/list")
local style = require("@snout/menu/style")

local page = {}

type Layout = { x: number, y: number, width: number, height: number, look: any, list: any }

local SHAPE = {
	title = "string or function",
	items = "table or function",
	back = "function",
	update = "function",
	x = "number",
	y = "number",
	width = "number",
	style = "table",
}
local MARGIN, NARROWEST, NARROWEST_WITH_HINTS = 2, 64, 140

local function check_items(items: { MenuItem }): { MenuItem }
	for key, row in items do
		if type(key) ~= "number" or key > #items then
			check.fail("a menu's items must be a list, with no gaps")
		end
		item.check(row)
	end
	return items
end

-- Checks the pages that it opens too, so that a mistake shows at start-up.
function page.check(given: MenuPage, seen: { [MenuPage]: boolean }?)
	local checked: { [MenuPage]: boolean } = seen or {}
	check.shape("a menu", given, SHAPE, "items")
	style.check(given.style)
	checked[given] = true
	local items = given.items
	for _, row in if type(items) == "table" then check_items(items) else {} :: { MenuItem } do
		if row.open and not checked[row.open] then
			page.check(row.open, checked)
		end
	end
end

function page.items(shown: MenuPage): { MenuItem }
	local items = shown.items
	if type(items) == "table" then
		return items
	end
	local made = items()
	return check_items(if type(made) == "table" then made else check.fail("a menu's items function must return a list"))
end

local function title_height(shown: MenuPage, look: any, width: number): number
	local title = shown.title
	return if title then select(2, style.measure(look, style.words(look, title), width)) + look.padding else 0
end

-- Room for the tallest, so that the panel keeps its size as the selection moves.
local function hint_height(items: { MenuItem }, look: any, width: number): number
	local tallest = 0
	for _, row in items do
		if row.hint then
			tallest = math.max(tallest, select(2, style.measure(look, style.words(look, row.hint), width)) + look.spacing)
		end
	end
	return tallest
end

-- Where something starts that is centred on a point, and kept on the screen.
local function placed(centre: number?, size: number, screen: number): number
	return math.clamp(((centre or screen / 2) - size / 2) // 1, 0, math.max(0, screen - size))
end

function page.layout(shown: MenuPage): Layout
	local look, items = style.with(shown.style), page.items(shown)
	local rows, padding = list.layout(items, look), look.padding
	local wanted = math.max(
		rows.width,
		if shown.title then style.measure(look, style.words(look, shown.title)) else 0,
		if hint_height(items, look, draw.width) > 0 then NARROWEST_WITH_HINTS else NARROWEST
	)
	local width = math.min(shown.width or wanted + 2 * padding, draw.width - 2 * MARGIN)
	rows.width = math.max(1, width - 2 * padding)

	local above = padding + title_height(shown, look, rows.width)
	local below = padding + hint_height(items, look, rows.width)
	list.limit_height(rows, draw.height - 2 * MARGIN - above - below)
	local height = above + rows.height + below
	local x, y = placed(shown.x, width, draw.width), placed(shown.y, height, draw.height)
	rows.x, rows.y = x + padding, y + above
	return { x = x, y = y, width = width, height = height, look = look, list = rows }
end

function page.draw(shown: MenuPage, cursor: any)
	local layout = page.layout(shown)
	local look, rows, centre = layout.look, layout.list, layout.x + layout.width // 2
	draw.rect(0, 0, draw.width, draw.height, look.shade)
	style.panel(look, layout.x, layout.y, layout.width, layout.height)
	if shown.title then
		local words = style.words(look, shown.title)
		style.write(look, words, centre, layout.y + look.padding - 1, look.text, "center", rows.width)
		draw.rect(rows.x, rows.y - (look.padding + 1) // 2, rows.width, 1, look.border)
	end
	list.draw(cursor, rows)
	local selected = rows.items[list.selected(cursor, rows.items)]
	if selected and selected.hint then
		local top = rows.y + rows.height + look.spacing
		style.write(look, style.words(look, selected.hint), centre, top, look.dim, "center", rows.width)
	end
end

return page
