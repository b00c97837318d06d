-- The tiles, and the digging of a floor: eight rooms, joined by corridors.

local COLS, ROWS = 32, 18

local function picture(index: number): ViewDefinition
	return { sprite = "tiles.png", frame = { 12, 12 }, index = index }
end

tile("wall", { solid = true, view = { sprite = "wall.png", frame = { 12, 12 }, autotile = true } })
tile("pillar", { solid = true, view = picture(7) })
tile("door", { solid = true, view = picture(4) })
tile("doorway", { view = picture(5) })
tile("ground", { view = picture(0) })
tile("moss", { view = picture(1) })
tile("stairs", { view = picture(6) })
tile("water", { view = { sprite = "tiles.png", frame = { 12, 12 }, animations = { ripple = { 2, 3, fps = 2 } } } })

export type Room = { left: number, top: number, right: number, bottom: number }

local floor = { COLS = COLS, ROWS = ROWS }

local function middle(room: Room): (number, number)
	return (room.left + room.right) // 2, (room.top + room.bottom) // 2
end

local function dig_room(left: number, top: number): Room
	local room = { left = left + math.random(0, 1), top = top + math.random(0, 1) }
	room.right, room.bottom = left + math.random(4, 5), top + math.random(5, 6)
	local pool_col, pool_row = math.random(left - 3, left + 8), math.random(top - 3, top + 9)
	for col = room.left, room.right do
		for row = room.top, room.bottom do
			local is_wet = (col - pool_col) ^ 2 + (row - pool_row) ^ 2 < 7
			map.set(col, row, if is_wet then "water" elseif math.random(7) == 1 then "moss" else "ground")
		end
	end
	map.set(room.left + 1, if math.random(2) == 1 then room.top + 1 else room.bottom - 1, "pillar")
	return room
end

-- The cheapest way through rock makes a corridor, and uses those that are there already.
local function join(from: Room, to: Room)
	local col, row = middle(from)
	local to_col, to_row = middle(to)
	local has_door = false
	for _, cell in map.path(col, row, to_col, to_row, { costs = { wall = 3, door = 1 } }) or {} do
		if map.get(cell.col, cell.row) == "wall" then
			map.set(cell.col, cell.row, if has_door then "ground" else "door")
			has_door = true
		end
	end
end

-- Gives the name of each cell's tile, row by row.
function floor.tiles(): { string }
	local tiles = {}
	for index = 0, COLS * ROWS - 1 do
		table.insert(tiles, map.get(index % COLS, index // COLS) :: string)
	end
	return tiles
end

function floor.lay(tiles: { string })
	map.load({ size = { COLS, ROWS }, tile_size = 12 })
	for index, name in tiles do
		map.set((index - 1) % COLS, (index - 1) // COLS, name)
	end
end

-- Gives the rooms from one side of the floor to the other.
function floor.dig(from_left: boolean): { Room }
	floor.lay(table.create(COLS * ROWS, "wall" :: string))
	local rooms = {}
	for index = 0, 7 do
		local column = if from_left then index // 2 else 3 - index // 2
		table.insert(rooms, dig_room(1 + column * 8, 1 + index % 2 * 8))
	end
	for index = 1, 7, 2 do
		join(rooms[index], rooms[index + 1])
		local side = index + math.random(0, 1)
		if index < 7 then
			join(rooms[side], rooms[side + 2])
		end
	end
	return rooms
end

-- Gives an open cell with nothing on it.
function floor.spot(room: Room): Cell
	local col, row = math.random(room.left, room.right), math.random(room.top, room.bottom)
	local x, y = map.center(col, row)
	local is_free = not map.solid(col, row) and map.get(col, row) ~= "stairs" and not world.nearest("thing", x, y, 1)
	return if is_free then { col = col, row = row } else floor.spot(room)
end

return floor
