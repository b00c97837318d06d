-- Three balls a game. Each point counts once for every ball in play.

local lay_out = require("layout")

local GOLD, PALE = "#ffd050", "#c8c0f0"

entity("backdrop", { view = { sprite = "table.png", origin = { 0, 0 } } })

local function banner(heading: string, hint: string)
	draw.rect(10, 140, 158, 36, "#0c0a1cd0")
	draw.text(heading, 89, 143, { align = "center", color = GOLD, scale = 2 })
	draw.text(hint, 89, 164, { align = "center", color = PALE })
end

local function hud(self: Entity)
	draw.text(self.score, draw.width / 2, 3, { align = "center", color = GOLD, scale = 2 })
	draw.text("BEST", 188, 4, { align = "right", color = "#6c64b4" })
	draw.text(self.best, 188, 14, { align = "right", color = PALE })
	for i = 1, self.spare do
		draw.sprite("ball.png", i * 10 - 6, 7)
	end
	if self.state == "over" then
		banner(if self.score == 0 then "MOONSHOT" else "GAME OVER", "Press Enter")
	elseif self.state == "jackpot" then
		banner("MULTIBALL", "Triple points!")
	elseif world.nearest("ball", 177, 244, 20) then
		draw.text("Hold Space, let go", 89, 250, { align = "center", color = PALE })
		draw.text("Left, Right: flip", 89, 260, { align = "center", color = PALE })
	end
end

local function new_game(self: Entity)
	self.score, self.spare = 0, 3
	world.send("letter", "reset")
end

local function score(self: Entity, points: number)
	self.score += points * world.count("ball")
end

local function is_table_empty(): boolean
	return world.count("ball") == 0
end

local function serve(self: Entity)
	if self.spare > 0 then
		self.spare -= 1
		spawn("ball", { x = 177, y = 220 })
	else
		self.best = math.max(self.best, self.score)
		save.set("best", self.best)
		self:go("over")
	end
end

local function has_spelled_moon(): boolean
	return world.count("letter:dark") == 0
end

local function start_multiball(self: Entity)
	audio.play("multiball.wav")
	camera.shake(2)
	world.speed(0.15)
	wait(1)
	world.speed(1)
	for _, vx in { -70, 70 } do
		spawn("ball", { x = 89 + vx / 10, y = 36, vx = vx })
	end
	world.send("letter", "reset")
	self:go("play")
end

entity("game", {
	model = { score = 0, best = 0, spare = 0 },
	view = { draw = hud },
	init = function(self: Entity)
		self.best = save.get("best") or 0
		lay_out()
	end,
	on = { { message = "score", run = score } },
	initial = "over",
	states = {
		over = { on = { { pressed = "start", run = new_game, go = "play" } } },
		play = { on = { { when = is_table_empty, run = serve }, { when = has_spelled_moon, go = "jackpot" } } },
		jackpot = { script = start_multiball },
	},
})
