-- The ball rolls over a letter to light it. Spelling MOON starts multiball, during which they only score.

local function paint(self: Entity)
	local is_lit = self.state == "lit"
	draw.circle(self.x, self.y, 8, if is_lit then "#ffd05040" else "#0c0a1c60")
	draw.circle(self.x, self.y, 6, if is_lit then "#ffd050" else "#3c3488")
	local ink = if is_lit then "#44206c" else "#a8a0e0"
	draw.text(self.letter, self.x + 1, self.y - 4, { align = "center", color = ink })
end

entity("letter", {
	radius = 5,
	model = { letter = "" },
	view = { draw = paint, layer = 1 },
	initial = "dark",
	states = { dark = {}, lit = { on = { { message = "reset", go = "dark" } } } },
})

collide("ball", "letter:dark", function(_: Entity, letter: Entity)
	game:send("score", 250)
	if world.count("ball") == 1 then
		letter:go("lit")
	end
	audio.play("letter.wav", { pitch = 1 + world.count("letter:lit") / 8 })
end)
