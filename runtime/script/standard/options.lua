-- A ready page of options. What the player chooses is saved, and put back after the game's `init`.

local check = require("@snout/menu/check")
local controls = require("@snout/options/controls")

local options = {}

local PREFIX = "options."
local SCALES = { 1, 2, 3, 4, 5, 6, 7, 8 }
local STANDARD_CONTROLS: { OptionsControl } = {
	{ action = "up", label = "Up" },
	{ action = "down", label = "Down" },
	{ action = "left", label = "Left" },
	{ action = "right", label = "Right" },
	{ action = "a", label = "A" },
	{ action = "b", label = "B" },
	{ action = "start", label = "Start" },
}

-- The settings that Snout itself holds, by the names that they are saved under.
local BUILT_IN: { [string]: Setting<any> } = {
	volume = function(level: number?): number
		return audio.volume(level)
	end,
	music = function(level: number?): number
		return audio.volume(level, "music")
	end,
	effects = function(level: number?): number
		return audio.volume(level, "effects")
	end,
	fullscreen = window.fullscreen,
	scale = window.scale,
	fill = window.fill,
}

local was_fullscreen = false

local function remembered(name: string): any
	return function(value: any): any
		if value ~= nil then
			save.set(PREFIX .. name, value)
		end
		return BUILT_IN[name](value)
	end
end

--- Makes a setting of the game's own, which is saved. Call it to read the setting, or with a value to change it.
function options.setting<T>(name: string, default: T): Setting<T>
	if type(name) ~= "string" or default == nil then
		check.fail("options.setting takes a name and a default")
	elseif BUILT_IN[name] or name == "keys" then
		check.fail(`options.setting: "{name}" is one of the built-in options; use another name`)
	end
	return function(value: T?): T
		if value ~= nil then
			save.set(PREFIX .. name, value)
		end
		local chosen = save.get(PREFIX .. name)
		return if type(chosen) == type(default) then chosen else default
	end
end

local function is_windowed(): boolean
	return not window.fullscreen()
end

local function times(scale: number): string
	return `{scale}x`
end

--- Makes the page, for an item's `open` or for `menu.state`.
function options.page(given: OptionsPage?): MenuPage
	local wanted: OptionsPage = given or {}
	check.shape("options.page", wanted, { controls = "table", items = "table", back = "function" })
	local items: { MenuItem } = {
		{ label = "Volume", slider = remembered("volume") },
		{ label = "Music", slider = remembered("music") },
		{ label = "Effects", slider = remembered("effects") },
		{ label = "Fullscreen", toggle = remembered("fullscreen") },
		{ label = "Window size", choice = remembered("scale"), values = SCALES, format = times, enabled = is_windowed },
		{ label = "Fill the window", toggle = remembered("fill") },
	}
	local own, rebindable = wanted.items or {}, wanted.controls or STANDARD_CONTROLS
	table.move(own, 1, #own, #items + 1, items)
	if #rebindable > 0 then
		table.insert(items, { label = "Controls", open = controls.page(rebindable) } :: MenuItem)
	end
	table.insert(items, { label = "Back", back = true } :: MenuItem)
	return { title = "Options", items = items, back = wanted.back }
end

local function apply()
	for name, setting in BUILT_IN do
		-- A file that was edited by hand may hold anything, and the game must still start.
		pcall(setting, save.get(PREFIX .. name))
	end
	controls.apply()
	was_fullscreen = window.fullscreen()
end

-- The player can switch with F11 too.
local function has_switched_screen(): boolean
	return window.fullscreen() ~= was_fullscreen
end

local function remember_screen()
	was_fullscreen = window.fullscreen()
	save.set(`{PREFIX}fullscreen`, was_fullscreen)
end

extend("game", { init = apply, on = { { when = has_switched_screen, run = remember_screen } } })

return options
