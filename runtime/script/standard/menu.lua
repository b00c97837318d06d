-- Menus, as states of the game. A page is a plain table, and a menu is a stack of open pages.

local check = require("@snout/menu/check")
local list = require("@snout/menu/list")
local page = require("@snout/menu/page")
local scene = require("@snout/menu/scene")
local style = require("@snout/menu/style")

local menu = {}

type Open = { page: MenuPage, cursor: any, since: number }

-- Each menu's stack by its first page, since one menu's state may be pushed over another's.
local stacks: { [MenuPage]: { Open } } = {}
-- The stack of the menu that has the input.
local active: { Open }? = nil

local function opened(shown: MenuPage): Open
	return { page = shown, cursor = list.cursor(), since = world.tick() }
end

local function active_stack(caller: string): { Open }
	return active or check.fail(`{caller} needs the game to be in a state that menu.state made`)
end

--- Opens a page over the one that shows.
function menu.open(shown: MenuPage)
	page.check(shown)
	table.insert(active_stack("menu.open"), opened(shown))
end

--- Closes the page that shows, unless it is the menu's first, and then runs its `back`.
function menu.back()
	local stack = active_stack("menu.back")
	local closed = stack[#stack].page
	if #stack > 1 or closed.back then
		style.play(style.with(closed.style), "back")
	end
	if #stack > 1 then
		table.remove(stack)
	end
	if closed.back then
		closed.back()
	end
end

--- The selected item and its index, or nil.
function menu.selected(): (MenuItem?, number?)
	local top = active and active[#active]
	if not top then
		return nil, nil
	end
	local items = page.items(top.page)
	local index = list.selected(top.cursor, items)
	return items[index], index
end

--- Changes the style of all menus and dialogue, key by key.
function menu.restyle(changes: MenuStyle)
	style.change(changes)
end

--- A text, as the style's `translate` gives it.
function menu.translate(text: MenuText): string
	return style.words(style.with(nil), text)
end

local function press(button: MenuItem, look: any)
	if button.run or button.open then
		style.play(look, "confirm")
	end
	-- `run` goes last, since it may leave the menu's state.
	if button.back then
		menu.back()
	elseif button.open then
		menu.open(button.open)
	end
	if button.run then
		button.run()
	end
end

local function update(top: Open)
	-- The press that opened a page is not meant for it.
	if top.since == world.tick() then
		return
	elseif top.page.update then
		top.page.update()
		return
	end
	local layout = page.layout(top.page)
	local index = list.update(top.cursor, layout.list)
	if index then
		press(layout.list.items[index], layout.look)
	elseif input.pressed("menu_back") or input.pressed("menu_click") and not list.is_under_pointer(layout) then
		menu.back()
	end
end

--- Makes a state for the game, which shows a menu and pauses play. `state` holds whatever else it should have.
function menu.state(first: MenuPage, state: State?): State
	page.check(first)
	-- A reload can put a menu into a state that has been entered already.
	local function stack(): { Open }
		return stacks[first] or { opened(first) }
	end
	return scene(state, {
		enter = function()
			stacks[first] = { opened(first) }
			active = stacks[first]
		end,
		update = function()
			stacks[first] = stack()
			active = stacks[first]
			update(stacks[first][#stacks[first]])
		end,
		exit = function()
			stacks[first], active = nil, nil
		end,
		draw = function()
			local pages = stack()
			page.draw(pages[#pages].page, pages[#pages].cursor)
		end,
	})
end

return menu
