-- A scrolling list of items, worked by keys, pad, mouse or touch. Pages and dialogue's choices are made of one.

local item = require("@snout/menu/item")
local style = require("@snout/menu/style")

-- Menus have their own actions, so that no rebinding can lock a player out of them.
input.bind("menu_up", { "up", "w", "pad_up" })
input.bind("menu_down", { "down", "s", "pad_down" })
input.bind("menu_left", { "left", "a", "pad_left" })
input.bind("menu_right", { "right", "d", "pad_right" })
input.bind("menu_confirm", { "enter", "space", "z", "numpad_enter", "pad_south", "pad_start" })
input.bind("menu_back", { "escape", "x", "backspace", "mouse_right", "pad_east" })
input.bind("menu_click", { "mouse_left" })

local list = {}

type Style = { [string]: any }

-- A click or a finger that came down on the list. It is a tap until it drags a slider or scrolls.
type Grab = { index: number, y: number, scroll: number, slides: boolean, scrolls: boolean }

-- All that a list keeps from tick to tick.
type Cursor = {
	selected: number,
	-- How many rows are above the first that shows. A touchpad leaves fractions.
	scroll: number,
	pointer_x: number,
	pointer_y: number,
	-- A setting may resize the window, which moves the picture under a still pointer.
	hovers_from: number,
	grab: Grab?,
	-- The direction that is held, and the tick at which it next repeats.
	held: string?,
	repeats_at: number,
}

-- Worked out afresh for each tick and frame, so that a change of language, items or code shows at once.
type Layout = {
	items: { MenuItem },
	look: Style,
	x: number,
	y: number,
	width: number,
	height: number,
	row_height: number,
	-- How many show at once.
	rows: number,
	has_values: boolean,
}

local REPEAT_DELAY, REPEAT_INTERVAL, HOVER_DELAY = 20, 5, 60 -- ticks
local INSET, COLUMN_GAP = 4, 12

function list.cursor(): Cursor
	local x, y = input.mouse()
	return { selected = 1, scroll = 0, pointer_x = x, pointer_y = y, hovers_from = 0, repeats_at = 0 }
end

-- The size that the items want. The caller places it, and may change its width.
function list.layout(items: { MenuItem }, look: Style): Layout
	local labels, pairs_width, tallest = 0, 0, style.line_height(look)
	for _, row in items do
		local label, value = item.label_width(row, look), item.value_width(row, look)
		labels = math.max(labels, label)
		pairs_width = math.max(pairs_width, if value > 0 then label + COLUMN_GAP + value else 0)
		tallest = math.max(tallest, if row.icon then row.icon.frame[2] else 0)
	end
	local row_height = math.max(1, tallest + look.spacing)
	return {
		items = items,
		look = look,
		x = 0,
		y = 0,
		width = math.max(labels, pairs_width) + 2 * INSET,
		height = #items * row_height,
		row_height = row_height,
		rows = #items,
		has_values = pairs_width > 0,
	}
end

-- Shows only the rows that fit, and at least one.
function list.limit_height(layout: Layout, room: number)
	layout.rows = math.min(#layout.items, math.max(1, room // layout.row_height))
	layout.height = layout.rows * layout.row_height
end

-- The first selectable item from `index` on, going one way.
local function find(items: { MenuItem }, index: number, direction: number): number?
	while items[index] and not item.is_selectable(items[index]) do
		index += direction
	end
	return if items[index] then index else nil
end

-- The selection moves to a neighbour if its item has gone or been disabled.
function list.selected(cursor: Cursor, items: { MenuItem }): number?
	return find(items, cursor.selected, 1) or find(items, math.min(cursor.selected, #items), -1)
end

local function within_ends(layout: Layout, scroll: number): number
	return math.clamp(scroll, 0, #layout.items - layout.rows)
end

local function rows_above(cursor: Cursor, layout: Layout): number
	return math.round(within_ends(layout, cursor.scroll))
end

local function choose(cursor: Cursor, layout: Layout, index: number)
	if index ~= list.selected(cursor, layout.items) then
		style.play(layout.look, "move")
	end
	cursor.selected = index
end

-- Gives -1, 0 or 1, and whether that is a held key repeating.
local function direction_of(cursor: Cursor, less: string, more: string): (number, boolean)
	for index, action in { less, more } do
		local repeats = cursor.held == action and world.tick() >= cursor.repeats_at
		if input.pressed(action) or repeats then
			cursor.held, cursor.repeats_at = action, world.tick() + (if repeats then REPEAT_INTERVAL else REPEAT_DELAY)
			return 2 * index - 3, not input.pressed(action)
		end
	end
	return 0, false
end

local function adjust(layout: Layout, row: MenuItem, direction: number)
	if item.adjust(row, direction) then
		style.play(layout.look, "move")
	end
end

-- Steps a toggle or a choice. Any other item but a slider is the caller's to act on, and is returned.
local function activate(layout: Layout, index: number, direction: number): number?
	local row = layout.items[index]
	if not item.is_setting(row) then
		return index
	elseif not row.slider then
		adjust(layout, row, direction)
	end
	return nil
end

local function use_keys(cursor: Cursor, layout: Layout, selected: number): number?
	local items = layout.items
	if cursor.held and not input.down(cursor.held) then
		cursor.held = nil
	end
	local down, down_repeats = direction_of(cursor, "menu_up", "menu_down")
	local right, right_repeats = direction_of(cursor, "menu_left", "menu_right")
	if item.is_setting(items[selected]) and (right ~= 0 or input.pressed("menu_confirm")) then
		cursor.hovers_from = world.tick() + HOVER_DELAY
	end
	if down ~= 0 then
		-- Only a fresh press wraps round.
		local wrapped = if down_repeats then nil else find(items, if down > 0 then 1 else #items, down)
		local index = find(items, selected + down, down) or wrapped or selected
		choose(cursor, layout, index)
		local margin = if layout.rows > 2 then 1 else 0
		cursor.scroll = math.clamp(cursor.scroll, index - layout.rows + margin, index - 1 - margin)
	elseif input.pressed("menu_confirm") then
		return activate(layout, selected, 1)
	elseif right ~= 0 and (items[selected].slider or not right_repeats) then
		adjust(layout, items[selected], right)
	end
	return nil
end

function list.is_under_pointer(box: { x: number, y: number, width: number, height: number }): boolean
	local x, y = input.mouse()
	return x >= box.x and x < box.x + box.width and y >= box.y and y < box.y + box.height
end

local function use_pointer(cursor: Cursor, layout: Layout): number?
	local x, y = input.mouse()
	local wheel = input.wheel()
	local has_moved = x ~= cursor.pointer_x or y ~= cursor.pointer_y or wheel ~= 0
	cursor.pointer_x, cursor.pointer_y, cursor.scroll = x, y, within_ends(layout, cursor.scroll + wheel)

	local is_inside = list.is_under_pointer(layout)
	local index = rows_above(cursor, layout) + (y - layout.y) // layout.row_height + 1
	local is_over_item = is_inside and item.is_selectable(layout.items[index])
	local right = layout.x + layout.width - INSET
	local is_pressed = is_inside and input.pressed("menu_click")
	if is_over_item and (is_pressed or has_moved and not cursor.grab and world.tick() >= cursor.hovers_from) then
		choose(cursor, layout, index)
	end
	if is_pressed then
		local slides = is_over_item and item.is_on_bar(layout.items[index], x, right)
		cursor.grab = { index = index, y = y, scroll = cursor.scroll, slides = slides, scrolls = false }
	end

	local grab = cursor.grab
	if not grab then
		return nil
	end
	local row, travel = layout.items[grab.index], (grab.y - y) / layout.row_height
	if grab.slides then
		if row and row.slider and item.drag(row, x, right) then
			style.play(layout.look, "move")
		end
	elseif grab.scrolls or math.abs(travel) > 0.5 and layout.rows < #layout.items then
		grab.scrolls, cursor.scroll = true, within_ends(layout, grab.scroll + travel)
	end
	if input.down("menu_click") and not input.released("menu_click") then
		return nil
	end
	cursor.grab = nil
	if grab.slides or grab.scrolls or not is_over_item or index ~= grab.index then
		return nil
	end
	-- The left half of a choice steps back.
	local width = item.value_width(row, layout.look)
	return activate(layout, index, if x >= right - width - INSET and x < right - width // 2 then -1 else 1)
end

-- Takes one tick's input. Returns the index of a button that was pressed.
function list.update(cursor: Cursor, layout: Layout): number?
	local clicked = use_pointer(cursor, layout)
	local selected = list.selected(cursor, layout.items)
	return clicked or selected and use_keys(cursor, layout, selected)
end

function list.draw(cursor: Cursor, layout: Layout, default_align: string?)
	local look, items, height = layout.look, layout.items, layout.row_height
	local above, selected = rows_above(cursor, layout), list.selected(cursor, items)
	local is_centred = (look.align or default_align or if layout.has_values then "left" else "center") == "center"
	for index = above + 1, above + layout.rows do
		local row, top = items[index], layout.y + (index - above - 1) * height
		local color = if item.is_selectable(row) then look.text else look.dim
		if index == selected then
			color = look.accent
			draw.rect(layout.x, top, layout.width, height, look.highlight)
		end
		local indent = if is_centred then (layout.width - item.label_width(row, look)) // 2 else INSET
		-- On a narrow screen a long label is cut off, and the value stays whole.
		local room: number = layout.width - item.value_width(row, look) - INSET
		local column: Transform = { clip = { layout.x, 0, room, draw.height } }
		draw.with(column, function()
			item.draw_label(row, look, layout.x + math.max(indent, INSET), top + height // 2, color)
		end)
		item.draw_value(row, look, layout.x + layout.width - INSET, top + height // 2, color)
	end
	if layout.rows < #items then
		local x, per_item = layout.x + layout.width + 2, layout.height / #items
		local thumb = math.max(3, math.round(layout.rows * per_item))
		draw.rect(x, layout.y, 1, layout.height, look.border)
		draw.rect(x, layout.y + math.round((layout.height - thumb) * above / (#items - layout.rows)), 1, thumb, look.accent)
	end
end

return list
