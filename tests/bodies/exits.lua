-- Entities and tiles meet under several rules, whose handlers despawn, teleport, switch states and load maps at random.
-- Each rule's `enter` and `exit` must alternate for each two parties, with `stay` only between them.
local open, is_calm = {}, false

-- How many exits there have been.
-- selene: allow(unscoped_variables)
tally = 0

tile("water")
tile("wall", { solid = true })
entity("fish", { size = { 8, 8 }, model = { n = 0, name = false }, initial = "calm", states = { calm = {}, angry = {} } })
entity("hero", { extends = "fish", persistent = true, tags = { "brave" } })

local function load()
	map.load({ rows = { "#~~ ~", "~ ~~#", " ~#~~", "~~~ ~" }, legend = { ["~"] = "water", ["#"] = "wall" }, wrap = true })
end

local function meddle(a, b)
	local roll, e = math.random(if is_calm then 1000 else 1, 1000), if b.kind and math.random() < 0.5 then b else a
	if roll <= 20 then
		e:despawn()
	elseif roll <= 30 and b.kind then
		a:despawn()
		b:despawn()
	elseif roll <= 60 then
		e.x = math.random(0, 40)
	elseif roll <= 150 then
		e:go(if e.state == "calm" then "angry" else "calm")
	elseif roll <= 153 then
		load()
	end
end

local function rule(name)
	local function key(a, b)
		local other = if b.kind then b.n elseif b.name == "wall" then "wall" else `{b.col} {b.row}`
		return if b.kind then `{name} {math.min(a.n, b.n)} {math.max(a.n, b.n)}` else `{name} {a.n} {other}`
	end
	return {
		enter = function(a, b)
			-- Each side of a wall is a contact of its own.
			assert(b.name == "wall" or not open[key(a, b)], `{key(a, b)} entered twice`)
			open[key(a, b)] = (open[key(a, b)] or 0) + 1
			meddle(a, b)
		end,
		stay = function(a, b)
			assert(open[key(a, b)], `{key(a, b)} stayed without entering`)
			meddle(a, b)
		end,
		exit = function(a, b)
			local count = assert(open[key(a, b)], `{key(a, b)} exited without entering`)
			open[key(a, b)] = if count > 1 then count - 1 else nil
			tally += 1
			meddle(a, b)
		end,
	}
end

for name, other in { "fish", "fish", "fish:angry", "brave", "water", "water", "wall" } do
	collide("fish", other, rule(name))
end

local born = 0
entity("game", {
	init = load,
	update = function()
		if world.tick() < 100 then
			born += 1
			local e = spawn(if born % 3 == 0 then "hero" else "fish", { n = born, x = math.random(40), y = math.random(32) })
			e.vx, e.vy = math.random(-90, 90), math.random(-90, 90)
		elseif world.tick() == 100 then
			is_calm = true
			for _, e in world.all("*") do
				e:despawn()
			end
		else
			assert(next(open) == nil, `{next(open)} never exited`)
		end
	end,
})
