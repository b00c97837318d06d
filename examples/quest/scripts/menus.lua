-- The title and pause menus, and the style that they share with dialogue.

local menu = require("@snout/menu")
local options = require("@snout/options")
local bag = require("./bag")
local effects = require("./effects")
local slots = require("./slots")
local words = require("./words")

input.bind("pause", { "escape", "pad_start" })

menu.restyle({
	text = "#f5e3c4",
	dim = "#9398b3",
	accent = "#ffe887",
	border = "#7a3e2a",
	highlight = "#6f41a080",
	markup = { gold = "#f5bc42", red = "#ea6550" },
	padding = 7,
	translate = words.translate,
	sounds = {
		move = "sounds/move.wav",
		confirm = "sounds/confirm.wav",
		back = "sounds/move.wav",
		letter = "sounds/letter.wav",
	},
	draw_panel = function(x: number, y: number, width: number, height: number)
		draw.panel("art/panel.png", x, y, width, height)
	end,
})

local OPTIONS = options.page({
	items = {
		{ label = "Screen shake", toggle = effects.shakes },
		{ label = "Language", choice = words.language, values = words.LANGUAGES },
	},
	controls = {
		{ action = "up", label = "Up" },
		{ action = "down", label = "Down" },
		{ action = "left", label = "Left" },
		{ action = "right", label = "Right" },
		{ action = "a", label = "Act" },
		{ action = "b", label = "Roll" },
	},
})

local function begin()
	game:go("intro")
end

local function resume()
	game:pop()
end

local function give_up()
	game:pop()
	game:go("title")
end

local TITLE: MenuPage = {
	x = 262,
	y = 138,
	style = { shade = "#0000" },
	items = {
		{ label = "New game", run = begin },
		{ label = "Continue", open = { title = "Continue", width = 200, items = slots.to_load } },
		{ label = "Options", open = OPTIONS },
		{ label = "Quit", run = world.quit },
	},
}

local PAUSED: MenuPage = {
	back = resume,
	items = {
		{ label = "Resume", run = resume },
		{ label = "Bag", open = { title = "Bag", width = 200, items = bag.list } },
		{ label = "Save", open = { title = "Save", width = 200, items = slots.to_save } },
		{ label = "Options", open = OPTIONS },
		{ label = "Quit", run = give_up },
	},
}

return { title = TITLE, paused = PAUSED }
