-- The opening and the ending. Each is a state's `script`, so it can `wait`.

local bag = require("./bag")
local effects = require("./effects")
local rooms = require("./rooms")
local words = require("./words")

local DUSK, DAWN = "#8870a8", "#e0b8b0"

local cutscenes = {}

-- Sets the scene round the burning beacon, and returns its fire.
function cutscenes.light_beacon(): Entity
	local beacon = assert(world.first("beacon"))
	game.hero.dx, game.hero.dy = -1, 0
	game.hero:go("watching")
	game.view.ambient = DUSK
	return spawn("blaze", { x = beacon.x, y = beacon.y + 1 })
end

local function steal(blaze: Entity)
	audio.play("sounds/screech.ogg")
	effects.shake(2, 1.2)
	local moth = spawn("moth", { x = blaze.x - 200, y = blaze.y - 120, role = "flying" })
	moth:tween({ x = blaze.x, y = blaze.y - 22 }, 1.4)
	wait(1.8)
	blaze:attach(moth)
	blaze.view.layer = 2
	effects.sparks(blaze.x, blaze.y - 36, 60)
	audio.play("sounds/ignite.ogg", { pitch = 0.6 })
	game.view.ambient = map.properties().ambient
	moth:tween({ x = moth.x + 360, y = moth.y - 70 }, 1.8, { ease = "in_back" })
	wait(2)
	moth:despawn()
end

function cutscenes.intro(self: Entity)
	self:tween({ letterbox = 16 }, 0.6)
	camera.move(232, 140, 1)
	wait(1)
	words.say("elder", "intro.ember")
	audio.music(nil, { fade = 1 })
	wait(0.8)
	words.say("pip", "intro.wings")
	steal(assert(world.first("blaze")))
	if words.say("elder", "intro.ask", { "intro.yes", "intro.why" }) == "intro.why" then
		words.say("elder", "intro.because")
	end
	words.say("elder", "elder.lantern")
	audio.music("sounds/village.ogg", { volume = 0.6, fade = 2 })
	self:tween({ letterbox = 0 }, 0.4)
	rooms.follow_hero()
	wait(0.4)
	self:go("play")
	bag.give("sword")
end

function cutscenes.ending(self: Entity)
	camera.fade("#fff4d8", 1.2)
	wait(1.4)
	rooms.leave_for("village", "start")
	rooms.load()
	local blaze = cutscenes.light_beacon()
	if self.progress.is_moth_invited then
		spawn("moth", { x = blaze.x + 76, y = blaze.y + 26, role = "flying" })
	end
	self.letterbox, self.view.ambient = 16, DAWN
	camera.move(232, 140)
	camera.fade(nil, 1.5)
	audio.play("sounds/ignite.ogg")
	wait(2.5)
	words.say("elder", if self.progress.is_moth_invited then "ending.shared" else "ending.alone")
	self:tween({ letterbox = 0 }, 1)
	camera.move(232, 120, 1)
	wait(1)
	self:go("the_end")
end

return cutscenes
