-- How far the player has come. It is plain data, so a save slot is one `save.set`.

type Progress = {
	room: string,
	entrance: string,
	hearts: number,
	seconds: number,
	bag: { [string]: number },
	rooms: { [string]: any }, -- what `world.store` gave for each room that has been visited
	is_moth_invited: boolean?,
}

local progress = {}

function progress.new(): Progress
	return { room = "village", entrance = "start", hearts = 4, seconds = 0, bag = {}, rooms = {} }
end

function progress.most_hearts(): number
	return 4 + (game.progress.bag.heart or 0)
end

function progress.heal(hearts: number)
	game.progress.hearts = math.min(game.progress.hearts + hearts, progress.most_hearts())
	audio.play("sounds/heal.ogg")
end

function progress.clock(of: Progress): string
	return string.format("%d:%02d", of.seconds // 60, of.seconds % 60 // 1)
end

return progress
