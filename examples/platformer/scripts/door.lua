-- Leads to the map that its `to` property names. The last door has none.

entity("door", { size = { 4, 16 }, model = { to = none } })

collide("fox", "door", function(_: Entity, door: Entity)
	game.level = door.to
	game:go(if door.to then "leaving" else "won")
	audio.play("fanfare.wav")
end)
