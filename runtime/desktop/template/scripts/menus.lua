-- The title and pause menus, as states for the game. The player's options are saved from run to run.

local menu = require("@snout/menu")
local options = require("@snout/options")

input.bind("pause", { "escape", "pad_start" })

local OPTIONS = options.page({
	-- The actions that the player can rebind. Add yours here.
	controls = {
		{ action = "up", label = "Up" },
		{ action = "down", label = "Down" },
		{ action = "left", label = "Left" },
		{ action = "right", label = "Right" },
		{ action = "pause", label = "Pause" },
	},
})

local function play()
	game:go("play")
end

local function resume()
	game:pop()
end

local TITLE: MenuPage = {
	title = "Eat the apples!",
	items = {
		{ label = "Play", run = play },
		{ label = "Options", open = OPTIONS },
		{ label = "Quit", run = world.quit },
	},
}

local PAUSED: MenuPage = {
	title = "Paused",
	back = resume,
	items = {
		{ label = "Resume", run = resume },
		{ label = "Options", open = OPTIONS },
		{ label = "Quit", run = world.quit },
	},
}

return { title = menu.state(TITLE), paused = menu.state(PAUSED) }
