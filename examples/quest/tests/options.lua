local menu = require("@snout/menu")
local player = require("./player")
local words = require("words")

test("by keys: the music is turned down, and a control is rebound", function(t)
	player.choose(t, "Options")
	player.select(t, "Music")
	t:tap("left")
	t:near(audio.volume(nil, "music"), 0.9)
	t:near(save.get("options.music"), 0.9)

	player.choose(t, "Controls", "Roll")
	t:step(2)
	t:tap("c")
	player.choose(t, "Back", "Back")
	player.begin(t)
	t:tap("c")
	t:equal(game.hero.state, "rolling")
	assert(string.find(words.translate("sign.village"), "[gold]C[/]", 1, true), "the sign should name the new key")
end)

test("by pad: the language changes at once", function(t)
	player.select(t, "Options", "pad_down")
	t:tap("pad_south")
	player.select(t, "Language", "pad_down")
	t:tap("pad_right")
	t:equal(words.translate("New game"), "Nouvelle partie")
	t:frame("options")
	t:tap("pad_east")
	t:equal(menu.selected().label, "Options")
end)

-- Runs the pointer down the screen until it is on an item, and clicks.
local function click(t, x, label)
	for y = 0, draw.height, 3 do
		t:mouse(x, y)
		t:step()
		if menu.selected().label == label then
			t:tap("mouse_left")
			t:step()
			return
		end
	end
	error(`the pointer found no "{label}"`)
end

test("by mouse: the shake is switched off", function(t)
	click(t, 262, "Options")
	click(t, 160, "Screen shake")
	t:equal(save.get("options.shake"), false)
	click(t, 160, "Back")
	t:equal(menu.selected().label, "Options")
end)

test("every text is in every language", function()
	for _, row in data.load("words.csv") do
		for _, language in words.LANGUAGES do
			assert(row[language] ~= "", `"{row.id}" has no {language}`)
		end
	end
end)
