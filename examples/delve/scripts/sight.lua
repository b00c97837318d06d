-- What the mole sees and remembers, and the fog that covers the rest.

local floor = require("floor")

local RADIUS = 6.5

local sight = {}

local function key(col: number, row: number): number
	return row * floor.COLS + col + 1
end

-- Sight is symmetric, so this also says whether a monster there sees the mole.
function sight.sees(cell: Cell | Entity): boolean
	return game.lit[key(cell.col, cell.row)] == true
end

function sight.remembers(cell: Cell | Entity): boolean
	return cell.col < floor.COLS and game.seen[key(cell.col, cell.row)] == true
end

function sight.forget()
	game.seen = table.create(floor.COLS * floor.ROWS, false)
end

function sight.unexplored(): { Cell }
	local cells: { Cell } = {}
	for index, is_seen in game.seen do
		if not is_seen then
			cells[#cells + 1] = { col = (index - 1) % floor.COLS, row = (index - 1) // floor.COLS }
		end
	end
	return cells
end

function sight.look(from: Entity)
	game.lit = {}
	for _, cell in map.visible(from.col, from.row, RADIUS) do
		game.lit[key(cell.col, cell.row)], game.seen[key(cell.col, cell.row)] = true, true
	end
	for _, monster in world.all("monster") do
		monster.view.visible = sight.sees(monster)
	end
end

local function draw_fog()
	for index, is_seen in game.seen do
		if not game.lit[index] then
			local col, row = (index - 1) % floor.COLS, (index - 1) // floor.COLS
			draw.rect(col * 12, row * 12, 12, 12, if is_seen then "#10143050" else "#0c0a14")
		end
	end
end

entity("fog", { persistent = true, view = { layer = 5, draw = draw_fog } })

return sight
