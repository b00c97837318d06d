-- Where everything is. Press F5 after an edit.

local MIDDLE = 89 -- of the table without the plunger's lane

-- Joins the points x1, y1, x2, y2, ... with capsules.
local function join(kind: string, points: { number })
	for i = 1, #points - 2, 2 do
		local dx, dy = points[i + 2] - points[i], points[i + 3] - points[i + 1]
		local length, angle = math.sqrt(dx * dx + dy * dy), math.atan2(dy, dx)
		spawn(kind, { x = points[i], y = points[i + 1], length = length, angle = angle })
	end
end

local function join_on_both_sides(kind: string, points: { number })
	join(kind, points)
	for i = 1, #points, 2 do
		points[i] = 2 * MIDDLE - points[i]
	end
	join(kind, points)
end

local function outer_wall(): { number }
	local points = { 184, 290 }
	for step = 0, 32 do
		table.insert(points, 96 + 88 * math.cos(step / 32 * math.pi))
		table.insert(points, 112 - 88 * math.sin(step / 32 * math.pi))
	end
	return points
end

return function()
	spawn("backdrop")
	join("rail", outer_wall())
	join("gate", { 170, 111, 182, 98 })
	join_on_both_sides("rail", { 8, 112, 8, 290 })
	join_on_both_sides("rail", { 8, 126, 13, 140, 25, 151, 8, 164 })
	join_on_both_sides("rail", { 22, 186, 22, 211.5, 57.5, 231 })
	join_on_both_sides("rail", { 36, 180, 36, 203, 53, 212 })
	join_on_both_sides("sling", { 37, 180, 54, 211 })
	spawn("flipper", { x = MIDDLE - 32, y = 232, key = "left", lowered = 0.5, raised = -0.5 })
	spawn("flipper", { x = MIDDLE + 32, y = 232, key = "right", lowered = math.pi - 0.5, raised = math.pi + 0.5 })
	spawn("plunger", { x = 177 })
	for i, place in { { -24, 88 }, { 24, 88 }, { 0, 120 } } do
		spawn("planet", { x = MIDDLE + place[1], y = place[2], pitch = 0.75 + i / 4 }).view.frame = i - 1
	end
	for i, place in { { -50, 116 }, { -20, 56 }, { 20, 56 }, { 50, 116 } } do
		spawn("letter", { x = MIDDLE + place[1], y = place[2], letter = string.sub("MOON", i, i) })
	end
end
