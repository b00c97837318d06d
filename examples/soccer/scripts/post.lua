-- A player's place in the formation. It is invisible, and slides up and down the pitch with the ball.

local function slide(self: Entity)
	self.x = self.home_x + (game.ball.x - 192) * self.roam
	self.y = self.home_y + (game.ball.y - 112) * 0.25
end

entity("post", {
	model = { home_x = 0, home_y = 0, roam = 0 },
	on = { { every = 0.2, run = slide } },
})
