-- A box of text that types itself out, and may end in a choice. It is a state that the game pushes.

local check = require("@snout/menu/check")
local list = require("@snout/menu/list")
local scene = require("@snout/menu/scene")
local style = require("@snout/menu/style")

local dialogue = {}

type Line = {
	text: MenuText,
	options: DialogueOptions,
	cursor: any,
	-- The tick at which it came up.
	since: number,
	-- How many characters show.
	revealed: number,
	is_done: boolean,
	answer: number?,
}

local SHAPE = {
	speaker = "string or function",
	portrait = "table",
	choices = "table",
	top = "boolean",
	style = "table",
	run = "function",
}
local MARGIN, LEAST_LINES, TICKS_PER_SECOND, TICKS_PER_SOUND = 4, 3, 60, 4

-- The line that shows comes first.
local queue: { Line } = {}
local is_open = false

local function answered(line: Line): (any, number?)
	local choices, index = line.options.choices, line.answer
	return if choices and index then choices[index] else nil, index
end

local function add(text: MenuText, given: DialogueOptions?): Line
	local options: DialogueOptions = given or {}
	check.shape("dialogue", { text = text }, { text = "string or function" }, "text")
	check.shape("dialogue", options, SHAPE)
	check.picture("a portrait", options.portrait)
	style.check(options.style)
	if options.choices and #options.choices == 0 then
		check.fail(`dialogue: "choices" must be a list of at least one`)
	end
	if not is_open then
		game:send("dialogue")
	end
	if not is_open then
		check.fail(
			"dialogue needs a state to show in: give the game `talk = dialogue.state()` "
				.. 'and the rule { message = "dialogue", push = "talk" }'
		)
	end
	local line: Line =
		{ text = text, options = options, cursor = list.cursor(), since = world.tick(), revealed = 0, is_done = false }
	table.insert(queue, line)
	return line
end

--- Shows a line after any that are waiting, and returns at once.
function dialogue.show(text: MenuText, options: DialogueOptions?)
	add(text, options)
end

--- In a `script`: shows a line, and waits until it is dismissed. Returns the choice and its index, if it had any.
function dialogue.say(text: MenuText, options: DialogueOptions?): (any, number?)
	if not coroutine.isyieldable() then
		check.fail("dialogue.say waits, so it belongs in a state's `script`; elsewhere use dialogue.show")
	end
	local line = add(text, options)
	repeat
		wait("dialogue_done")
	until line.is_done
	return answered(line)
end

--- Whether a line shows.
function dialogue.is_open(): boolean
	return is_open
end

-- The box, the text inside it, and the choices in a panel beside it.
local function layout_of(line: Line): any
	local options, look = line.options, style.with(line.options.style)
	local words, padding, line_height = style.words(look, line.text), look.padding, style.line_height(look)
	local portrait = if options.portrait then options.portrait.frame else { -padding, 0 }
	local width, text_x = draw.width - 2 * MARGIN, MARGIN + portrait[1] + 2 * padding
	local text_width = math.max(1, MARGIN + width - padding - text_x)
	local heading = if options.speaker then line_height + 1 else 0
	local text_height = heading + select(2, style.measure(look, words, text_width))
	local height = math.max(text_height, LEAST_LINES * line_height + 1, portrait[2]) + 2 * padding
	local y = if options.top then MARGIN else draw.height - MARGIN - height

	local items = {}
	for index, choice in (options.choices or {}) :: { any } do
		items[index] = { label = choice, back = true }
	end
	local rows = list.layout(items, look)
	list.limit_height(rows, draw.height - height - 2 * (MARGIN + padding + 1))
	rows.width = math.min(rows.width, width - 2 * padding)
	rows.x = MARGIN + width - padding - rows.width
	rows.y = if options.top then y + height + 2 + padding else y - 2 - padding - rows.height
	return {
		look = look,
		words = words,
		is_whole = line.revealed >= draw.text_length(words, { markup = look.markup }),
		y = y,
		width = width,
		height = height,
		text = { x = text_x, y = y + padding + heading, width = text_width },
		list = rows,
	}
end

-- The scripts that wait go on at once, so that the box doesn't blink between two lines.
local function finish(line: Line, answer: number?)
	line.is_done, line.answer = true, answer
	table.remove(queue, 1)
	if queue[1] then
		queue[1].since = world.tick()
	else
		game:pop()
	end
	if line.options.run then
		line.options.run(answered(line))
	end
	game:send("dialogue_done")
	world.send("*", "dialogue_done")
end

local function update()
	local line = queue[1]
	if not line then
		game:pop()
		return
	elseif line.since == world.tick() then
		return
	end
	local layout = layout_of(line)
	local goes_on = input.pressed("menu_confirm") or input.pressed("menu_click") or input.pressed("menu_back")
	if not layout.is_whole then
		line.revealed += if goes_on then math.huge else layout.look.reveal_speed / TICKS_PER_SECOND
		if (world.tick() - line.since) % TICKS_PER_SOUND == 1 then
			style.play(layout.look, "letter")
		end
		return
	end
	local answer = line.options.choices and list.update(line.cursor, layout.list)
	if answer or goes_on and not line.options.choices then
		style.play(layout.look, "confirm")
		finish(line, answer)
	end
end

local function draw_box()
	local line = queue[1]
	if not line then
		return
	end
	local layout, options = layout_of(line), line.options
	local look, text, rows, padding = layout.look, layout.text, layout.list, layout.look.padding
	style.panel(look, MARGIN, layout.y, layout.width, layout.height)
	if options.portrait then
		style.picture(options.portrait, MARGIN + padding, layout.y + padding)
	end
	if options.speaker then
		style.write(look, style.words(look, options.speaker), text.x, layout.y + padding - 1, look.accent)
	end
	draw.text(layout.words, text.x, text.y, {
		font = look.font,
		markup = look.markup,
		color = look.text,
		width = text.width,
		reveal = if layout.is_whole then nil else line.revealed // 1,
	})
	if layout.is_whole and options.choices then
		style.panel(look, rows.x - padding, rows.y - padding, rows.width + 2 * padding, rows.height + 2 * padding)
		list.draw(line.cursor, rows, "left")
	elseif layout.is_whole then
		local bob = world.tick() // 20 % 2
		style.arrow(MARGIN + layout.width - padding - 2, layout.y + layout.height - 5 + bob, 0, 1, look.accent)
	end
end

local function enter()
	is_open = true
end

local function exit()
	is_open = false
	table.clear(queue)
end

--- Makes the state that dialogue shows in, which pauses play. `state` holds whatever else it should have.
function dialogue.state(state: State?): State
	return scene(state, { enter = enter, update = update, exit = exit, draw = draw_box })
end

return dialogue
