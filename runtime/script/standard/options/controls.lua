-- The page on which a player rebinds actions, and the bindings that it has saved.

local check = require("@snout/menu/check")
local menu = require("@snout/menu")

local controls = {}

type Saved = { action: string, player: number?, keys: { string } }

local SAVE_KEY, PATIENCE, TICKS_PER_SECOND = "options.keys", 5, 60
local MOST_SHOWN = 2

-- The latest question: which key `control` should have, of all its page's controls.
local asking: { control: OptionsControl, all: { OptionsControl }, deadline: number } =
	{ control = { action = "" }, all = {}, deadline = 0 }

local function is_pad(key: string): boolean
	return string.sub(key, 1, 4) == "pad_"
end

-- A control's keys on the pad or on the keyboard and mouse, and then the rest.
local function keys_of(control: OptionsControl, on_pad: boolean): ({ string }, { string })
	local wanted, rest = {}, {}
	for _, key in input.keys(control.action, control.player) do
		table.insert(if is_pad(key) == on_pad then wanted else rest, key)
	end
	return wanted, rest
end

local function saved(): { [string]: Saved }
	local bindings = save.get(SAVE_KEY)
	return if type(bindings) == "table" then bindings else {}
end

-- Replaces a control's keys on one device. The keyboard's stay first, as prompts expect.
local function bind(control: OptionsControl, on_pad: boolean, keys: { string })
	local _, rest = keys_of(control, on_pad)
	local all, pad = if on_pad then rest else keys, if on_pad then keys else rest
	table.move(pad, 1, #pad, #all + 1, all)
	input.bind(control.action, all, { player = control.player })
	local bindings = saved()
	bindings[`{control.action} {control.player or 0}`] = { action = control.action, player = control.player, keys = all }
	save.set(SAVE_KEY, bindings)
end

-- A control that loses its only key to another gets that one's old key, so that none is left without.
local function assign(control: OptionsControl, all: { OptionsControl }, key: string)
	local on_pad = is_pad(key)
	local old = keys_of(control, on_pad)
	for _, other in all do
		local keys = keys_of(other, on_pad)
		local index = table.find(keys, key)
		-- Each player has a pad of their own.
		if index and other ~= control and (not on_pad or other.player == control.player) then
			table.remove(keys, index)
			keys[1] = keys[1] or old[if old[1] == key then 2 else 1]
			bind(other, on_pad, keys)
		end
	end
	bind(control, on_pad, { key })
end

-- A saved binding may name an action that the game no longer has.
local function each_saved(use: (Saved) -> ())
	for _, binding in saved() do
		pcall(use, binding)
	end
end

function controls.apply()
	each_saved(function(binding: Saved)
		input.bind(binding.action, binding.keys, { player = binding.player })
	end)
end

local function reset()
	each_saved(function(binding: Saved)
		input.bind(binding.action, nil, { player = binding.player })
	end)
	save.set(SAVE_KEY, nil)
end

local function label_of(control: OptionsControl): MenuText
	return control.label or control.action
end

local function question_title(): string
	local label = label_of(asking.control)
	return if type(label) == "function" then label() else label
end

local function seconds_left(): string
	return tostring(math.ceil((asking.deadline - world.tick()) / TICKS_PER_SECOND))
end

-- Every button of a pad can be bound, so its player cancels by waiting.
local function listen()
	local key = input.last_key()
	if key and key ~= "escape" and input.device() ~= "touch" then
		assign(asking.control, asking.all, key)
	end
	if key or world.tick() >= asking.deadline then
		menu.back()
	end
end

local QUESTION: MenuPage = {
	title = question_title,
	items = { { label = "Press a key or button", value = seconds_left } },
	update = listen,
}

local function shown_keys(control: OptionsControl): string
	local labels = {}
	for index, key in (keys_of(control, input.device() == "pad")) do
		labels[index] = if index <= MOST_SHOWN then menu.translate(input.label(key)) else nil
	end
	return if #labels > 0 then table.concat(labels, ", ") else "-"
end

function controls.page(all: { OptionsControl }): MenuPage
	local items: { MenuItem } = {}
	for index, control in all do
		check.shape("a control", control, { action = "string", label = "string or function", player = "number" }, "action")
		items[index] = {
			label = label_of(control),
			value = function(): string
				return shown_keys(control)
			end,
			run = function()
				asking = { control = control, all = all, deadline = world.tick() + PATIENCE * TICKS_PER_SECOND }
				menu.open(QUESTION)
			end,
		}
	end
	table.insert(items, { label = "Reset", run = reset } :: MenuItem)
	table.insert(items, { label = "Back", back = true } :: MenuItem)
	return { title = "Controls", items = items }
end

return controls
