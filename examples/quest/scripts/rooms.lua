-- Rooms that remember: a cut bush stays cut, a chest open and a slime gone.

local rooms = {}

function rooms.remember()
	game.progress.rooms[game.progress.room] = world.store("resident")
end

function rooms.leave_for(room: string, entrance: string)
	rooms.remember()
	game.progress.room, game.progress.entrance = room, entrance
end

-- The map has just spawned its residents as new. After a first visit, the remembered ones take their place.
local function recall(residents: any)
	for _, newcomer in world.all("resident") do
		newcomer:despawn()
	end
	world.restore(residents)
end

function rooms.follow_hero()
	camera.follow(game.hero, { smooth = 6, lead = { 10, 6 } })
end

function rooms.load()
	local progress = game.progress
	map.load({ file = `rooms/{progress.room}.tmx` })
	if progress.rooms[progress.room] then
		recall(progress.rooms[progress.room])
	end
	for _, entrance in world.all("entrance") do
		if entrance.name == progress.entrance then
			game.hero = spawn("hero", { x = entrance.x, y = entrance.y })
		end
	end
	rooms.follow_hero()

	local room = map.properties()
	local columns, rows = map.size()
	for _ = 1, room.fireflies do
		local x, y = map.center(math.random(columns) - 1, math.random(rows) - 1)
		spawn("firefly", { x = x, y = y })
	end
	game.view.ambient = room.ambient
	audio.music(room.music, { volume = 0.6, fade = 1 })
end

return rooms
