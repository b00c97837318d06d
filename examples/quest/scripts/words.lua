-- Every text is an id in assets/words.csv, which has a column for each language.

local dialogue = require("@snout/dialogue")
local options = require("@snout/options")

local PORTRAITS: { [string]: number } = { pip = 0, elder = 1, hedgehog = 2, moth = 3 }

local rows: { [string]: { [string]: string } } = {}
for _, row in data.load("words.csv") do
	rows[row.id] = row
end

local words = { LANGUAGES = { "English", "Français" }, language = options.setting("language", "English") }

-- The key for an action, on the device that the player is using.
local function prompt(action: string): string
	for _, key in input.keys(action) do
		if (string.sub(key, 1, 4) == "pad_") == (input.device() == "pad") then
			return input.label(key)
		end
	end
	return "?"
end

-- In a text, `{a}` stands for the key of the action "a".
function words.translate(id: string): string
	local text = rows[id] and rows[id][words.language()] or id
	return (string.gsub(text, "{(%a+)}", prompt))
end

function words.spoken_by(speaker: string, choices: { MenuText }?): DialogueOptions
	local portrait: MenuPicture = { sprite = "art/portraits.png", frame = { 36, 36 }, index = PORTRAITS[speaker] }
	return { speaker = speaker, portrait = portrait, choices = choices }
end

-- In a script: waits for the line to be read, and returns the id of the choice.
function words.say(speaker: string, id: string, choices: { MenuText }?): string?
	return (dialogue.say(id, words.spoken_by(speaker, choices)))
end

return words
