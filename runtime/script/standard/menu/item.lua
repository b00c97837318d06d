-- One row of a menu: its sorts, how its value changes, and how it is drawn.

local check = require("@snout/menu/check")
local style = require("@snout/menu/style")

local item = {}

type Style = { [string]: any }

local SHAPE = {
	label = "string or function",
	value = "string or function",
	hint = "string or function",
	icon = "table",
	enabled = "boolean or function",
	run = "function",
	open = "table",
	back = "boolean",
	toggle = "function",
	slider = "function",
	min = "number",
	max = "number",
	step = "number",
	choice = "function",
	values = "table",
	format = "function",
}
local BAR, SWITCH, ARROW, GAP = 51, 15, 8, 4

local function range(row: MenuItem): (number, number, number)
	local min, max = row.min or 0, row.max or 1
	return min, max, if row.step then math.max(1, math.round((max - min) / row.step)) else 10
end

function item.check(row: MenuItem)
	local what = if type(row) == "table" and type(row.label) == "string" then `the item "{row.label}"` else "an item"
	check.shape(what, row, SHAPE, "label")
	check.picture(`the icon of {what}`, row.icon)
	local min, max, steps = range(row)
	if not (min < max and steps < math.huge and (row.step or 1) > 0) then
		check.fail(`{what}: "min" must be below "max", and "step" above 0`)
	elseif row.choice and #((row.values or {}) :: { any }) == 0 then
		check.fail(`{what}: a "choice" needs a list of "values"`)
	end
end

function item.is_setting(row: MenuItem): boolean
	return (row.toggle or row.slider or row.choice) ~= nil
end

-- A heading isn't, since it does nothing.
function item.is_selectable(row: MenuItem): boolean
	local enabled = row.enabled
	if enabled == false or type(enabled) == "function" and not enabled() then
		return false
	end
	return item.is_setting(row) or row.back or (row.run or row.open or row.hint) ~= nil
end

-- From 0 to 1.
local function share(row: MenuItem, value: number): number
	local min, max = range(row)
	return math.clamp((value - min) / (max - min), 0, 1)
end

-- Moves a slider to the step nearest to a share of its length. Returns whether that changed it.
local function slide(row: MenuItem, to: number): boolean
	local slider, min, max, steps = row.slider :: Setting<number>, range(row)
	local value = min + (max - min) * math.clamp(math.round(to * steps), 0, steps) / steps
	if value == slider() then
		return false
	end
	slider(value)
	return true
end

-- Moves a setting one step, by -1 or 1. Returns whether that changed it.
function item.adjust(row: MenuItem, direction: number): boolean
	if row.slider then
		return slide(row, share(row, row.slider()) + direction / select(3, range(row)))
	elseif row.toggle then
		row.toggle(not row.toggle())
	elseif row.choice then
		local choice: Setting<any>, values: { any } = row.choice :: any, row.values :: any
		local index = table.find(values, choice()) or math.max(0, -direction)
		choice(values[(index - 1 + direction) % #values + 1])
	end
	return item.is_setting(row)
end

-- Whether a point is on the bar of a slider whose row ends at `right`.
function item.is_on_bar(row: MenuItem, x: number, right: number): boolean
	return row.slider ~= nil and x >= right - BAR - GAP
end

function item.drag(row: MenuItem, x: number, right: number): boolean
	return slide(row, (x - (right - BAR)) / (BAR - 1))
end

local function value_words(row: MenuItem, look: Style, value: any): string
	return style.words(look, if row.format then row.format(value :: never) else value)
end

-- The room that its value needs, whatever that is set to. 0 if it shows none.
function item.value_width(row: MenuItem, look: Style): number
	local widest = 0
	if row.toggle then
		return SWITCH
	elseif row.slider then
		for _, value in if row.format then { row.min or 0, row.max or 1 } else {} :: { number } do
			widest = math.max(widest, style.measure(look, value_words(row, look, value)) + GAP)
		end
		return widest + BAR
	elseif row.choice then
		for _, value in row.values :: { any } do
			widest = math.max(widest, (style.measure(look, value_words(row, look, value))))
		end
		return widest + 2 * ARROW
	end
	return if row.value then (style.measure(look, style.words(look, row.value))) else 0
end

local function icon_width(row: MenuItem): number
	return if row.icon then row.icon.frame[1] + GAP else 0
end

function item.label_width(row: MenuItem, look: Style): number
	return icon_width(row) + style.measure(look, style.words(look, row.label))
end

-- `middle` is the y of the middle of the row.
function item.draw_label(row: MenuItem, look: Style, left: number, middle: number, color: Color)
	if row.icon then
		style.picture(row.icon, left, middle - row.icon.frame[2] // 2)
	end
	style.write(look, style.words(look, row.label), left + icon_width(row), middle - style.line_height(look) // 2, color)
end

function item.draw_value(row: MenuItem, look: Style, right: number, middle: number, color: Color)
	local top = middle - style.line_height(look) // 2
	if row.toggle then
		local is_on = row.toggle()
		draw.rect(right - SWITCH, middle - 3, SWITCH, 7, if is_on then color else look.dim, "line")
		draw.rect(right - (if is_on then 7 else SWITCH - 2), middle - 1, 5, 3, if is_on then color else look.dim)
	elseif row.slider then
		local left, filled = right - BAR, math.round(share(row, row.slider()) * (BAR - 3))
		draw.rect(left, middle, BAR, 1, look.dim)
		draw.rect(left, middle - 1, filled, 3, color)
		draw.rect(left + filled, middle - 3, 3, 7, color)
		if row.format then
			style.write(look, value_words(row, look, row.slider()), left - GAP, top, color, "right")
		end
	elseif row.choice then
		local width = item.value_width(row, look)
		style.arrow(right - width, middle, -1, 0, color)
		style.write(look, value_words(row, look, (row.choice :: any)()), right - width // 2, top, color, "center")
		style.arrow(right - 1, middle, 1, 0, color)
	elseif row.value then
		style.write(look, style.words(look, row.value), right, top, color, "right")
	end
end

return item
