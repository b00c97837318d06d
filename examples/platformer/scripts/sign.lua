-- Shows its `text` property while the fox is near.

entity("sign", { size = { 40, 40 }, model = { text = "" } })

collide("fox", "sign", {
	enter = function(_: Entity, sign: Entity)
		game.hint = sign.text
	end,
	exit = function()
		game.hint = nil
	end,
})
