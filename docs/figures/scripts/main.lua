-- The pictures in docs/scent.md. Each panel is a walled part of one map, with a scent of its own.
--   snout docs/figures --headless --ticks 200 --arg figure=models --screenshot docs/images/scent-models.png
--   snout docs/figures --headless --ticks 200 --arg figure=masks --screenshot docs/images/scent-masks.png

type Panel = { title: string, scent: Scent, strength: number, mask: number?, decades: number? }
type Figure = { rows: { string }, panels: { Panel } }

local CELL = 16

local figures: { [string]: Figure } = {
	models = {
		rows = {
			"#############",
			"#     #     #",
			"# ### # ### #",
			"# #       # #",
			"# # ## ## # #",
			"#   #  T#   #",
			"# ####### # #",
			"#W        # #",
			"#############",
		},
		panels = {
			{ title = "diffuse", scent = {}, strength = 1000, decades = 2 },
			{ title = "trail", scent = { model = "trail" }, strength = 220 },
			{ title = "distance", scent = { model = "distance" }, strength = 20 },
		},
	},
	masks = {
		rows = {
			"####################",
			"#    H H           #",
			"# ################ #",
			"# ################ #",
			"# ################ #",
			"# ################ #",
			"# ################ #",
			"#               T  #",
			"####################",
		},
		panels = {
			{ title = "no masks", scent = { passes = 32 }, strength = 1000, mask = 1, decades = 4 },
			{ title = "masks = 0", scent = { passes = 32 }, strength = 1000, mask = 0, decades = 4 },
		},
	},
}

local figure = figures[args.figure or "models"]
local width = #figure.rows[1] + 2

-- In the first figure the emitter walks from W to T, led by this.
scent("goal", { model = "distance" })
tile("goal", { emits = { goal = 100 } })
tile("wall", { solid = true, view = { color = "#39415a" } })

local function leave_footprint(self: Entity)
	if world.tick() % 8 == 0 then
		spawn("footprint", { x = self.x, y = self.y })
	end
end

entity("footprint", { size = { 2, 2 }, view = { color = "#50e0ff", layer = 1 } })

for _, panel in figure.panels do
	scent(panel.title, panel.scent)
	entity(`{panel.title} target`, {
		size = { 8, 8 },
		move = "grid",
		view = { color = "#ffffff", layer = 2 },
		emits = { [panel.title] = panel.strength },
		steer = { follow = "goal", speed = 80 },
	})
	if panel.mask then
		entity(`{panel.title} hunter`, {
			size = { 10, 10 },
			move = "grid",
			view = { color = "#50e0ff", layer = 2 },
			masks = { [panel.title] = panel.mask },
			initial = "wait",
			states = {
				wait = { on = { { after = 0.5, go = "hunt" } } },
				hunt = { steer = { follow = panel.title, speed = 80 }, update = leave_footprint },
			},
		})
	end
end

local function shade(panel: Panel, level: number): Color
	local share = level / panel.strength
	local heat = if panel.decades then 1 + math.log10(share) / panel.decades else share
	local function channel(from: number, to: number): number
		return math.round(255 * math.clamp((heat - from) / (to - from), 0, 1))
	end
	return string.format("#%02x%02x%02x", channel(0, 0.7), channel(0.4, 1.15), channel(-0.5, 4))
end

local function draw_panel(panel: Panel, left: number)
	draw.text(panel.title, (left + width / 2) * CELL, 6, { align = "center", scale = 2 })
	for cell = 0, width * #figure.rows - 1 do
		local col, row = left + cell % width, 2 + cell // width
		local level = world.smell(panel.title, map.center(col, row))
		local color = if level > 0 then shade(panel, level) else "#000"
		draw.rect(col * CELL, row * CELL, CELL, CELL, color)
	end
end

local function draw_panels()
	for index, panel in figure.panels do
		draw_panel(panel, (index - 1) * width)
	end
end

entity("panels", { view = { layer = -1, draw = draw_panels } })

local start = if table.concat(figure.rows):find("W") then "W" else "T"
local tiles: { [string]: string? } = { ["#"] = "wall", T = "goal" }
local roles: { [string]: string? } = { [start] = "target", H = "hunter" }

local function build_row(panel: Panel, text: string, left: number, row: number)
	for place = 1, #text do
		local character, x, y = text:sub(place, place), map.center(left + place, row)
		map.set(left + place, row, tiles[character])
		if roles[character] then
			spawn(`{panel.title} {roles[character]}`, { x = x, y = y })
		end
	end
end

local function build()
	map.load({ size = { width * #figure.panels, #figure.rows + 2 }, tile_size = CELL })
	spawn("panels")
	for index, panel in figure.panels do
		for line, text in figure.rows do
			build_row(panel, text, (index - 1) * width, line + 1)
		end
	end
end

entity("game", { init = build })
