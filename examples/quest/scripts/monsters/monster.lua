-- What the small monsters share: they flash, fly back, and may leave a heart. Each has a state "idle".

local effects = require("../effects")
local progress = require("../progress")

local function take_hit(self: Entity, attacker: Entity)
	self.hp -= 1
	effects.knock(self, attacker, self.knockback)
	effects.blow(self, 0.06)
	audio.play("sounds/hit.wav")
end

local function recover(self: Entity)
	if self.hp > 0 then
		self:go("idle")
		return
	end
	if game.progress.hearts < progress.most_hearts() and math.random() < 0.5 then
		spawn("heart", { x = self.x, y = self.y })
	end
	effects.smoke(self.x, self.y - 3, 8)
	audio.play("sounds/pop.wav")
	self:despawn()
end

entity("monster", {
	tags = { "resident", "target" },
	radius = 5,
	model = { hp = 2, knockback = 260 },
	view = { frame = { 24, 24 }, origin = { 12, 18 }, y_sort = true },
	steer = { speed = 0 },
	on = { { message = "hit", run = take_hit, go = "hurt" } },
	initial = "idle",
	states = {
		idle = { tags = { "harmful" } },
		hurt = { view = { fill = "#fff", scale_x = 1.25, scale_y = 0.8 }, on = { { after = 0.18, run = recover } } },
	},
})

collide("monster", "monster", { response = "separate" })

entity("heart", {
	radius = 6,
	lifetime = 12,
	view = { sprite = "art/icons.png", frame = { 12, 12 }, scale = 0, light = { radius = 24, color = "#faa" } },
	init = function(self: Entity)
		self:tween({ view = { scale = 1 } }, 0.4, { ease = "out_back" })
	end,
})

collide("hero", "heart", function(_: Entity, heart: Entity)
	progress.heal(1)
	heart:despawn()
end)

local monster = {}

-- Makes a rule's guard: whether the hero is within a distance, with no wall between.
function monster.sees_hero(distance: number): (self: Entity) -> boolean
	return function(self: Entity): boolean
		local hero = world.nearest("hero", self.x, self.y, distance)
		return hero ~= nil and not world.raycast(self.x, self.y, hero.x, hero.y)
	end
end

function monster.angle_to_hero(self: Entity): number
	return math.atan2(game.hero.y - self.y, game.hero.x - self.x)
end

return monster
