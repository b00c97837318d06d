-- What each scene draws over the pitch.

local WHITE, GOLD, GREY, RED, BLUE = "#f4ecd8", "#ffe066", "#8585a8", "#ff6a5c", "#6cb0ff"

local function dial(x: number, keys: string, name: string, value: number)
	draw.text(keys, x, 202, GREY)
	draw.text(string.format("%s %.2f", name, value), x + 20, 202, GOLD)
end

local function banner(heading: string, hint: string)
	draw.rect(102, 46, 180, 40, "#12101fe0")
	draw.text(heading, 192, 50, { align = "center", color = GOLD, scale = 2 })
	draw.text(hint, 192, 72, { align = "center", color = WHITE })
end

local screens = {}

function screens.hud()
	draw.text(`RED  {game.goals.red}`, 168, 2, { align = "right", color = RED })
	draw.text(string.format("%d:%02d", game.clock // 60, game.clock % 60), 192, 2, { align = "center", color = WHITE })
	draw.text(`{game.goals.blue}  BLUE`, 216, 2, BLUE)
	draw.text(`Passes {game.passes.red}`, 6, 2, RED)
	draw.text(`Passes {game.passes.blue}`, 378, 2, { align = "right", color = BLUE })
	dial(24, "1 2", "attack", game.attack)
	dial(148, "3 4", "defence", game.defence)
	dial(286, "5 6", "shade", game.shade)
end

function screens.kickoff()
	screens.hud()
	banner("KICK-OFF", "Watch, or play with arrows and Z")
	local second = if world.first("rival") then "Blue plays with I J K L and U" else "A friend joins Blue with U"
	draw.rect(102, 86, 180, 12, "#12101fe0")
	draw.text(second, 192, 84, { align = "center", color = BLUE })
end

function screens.goal()
	screens.hud()
	banner("GOAL!", `Red {game.goals.red}, Blue {game.goals.blue}`)
end

function screens.over()
	local lead = game.goals.red - game.goals.blue
	screens.hud()
	banner(if lead > 0 then "RED WINS" elseif lead < 0 then "BLUE WINS" else "A DRAW", "Press Enter")
end

return screens
