-- With no view of its own, an entity keeps the picture that it has in Tiled.

entity("brambles", { size = { 10, 2 } })

collide("fox", "brambles", function(fox: Entity)
	fox:send("hurt")
end)
