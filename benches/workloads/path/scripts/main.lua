-- One `map.path` a tick between random cells, on the map that the `astar` case of the logic workload searches.
local SIDE = 96
local state = 1

local function random(n)
  state = state * 16807 % 2147483647
  return state % n
end

local function build()
  map.load({ size = { SIDE, SIDE } })
  for cell = 0, SIDE * SIDE - 1 do
    if random(100) < 22 then
      map.set(cell % SIDE, cell // SIDE, "wall")
    end
  end
end

local function search()
  local start, goal = random(SIDE * SIDE), random(SIDE * SIDE)
  map.path(start % SIDE, start // SIDE, goal % SIDE, goal // SIDE, { diagonal = false })
end

tile("wall", { solid = true })
entity("game", { init = build, update = search })
