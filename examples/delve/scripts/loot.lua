-- What lies about, and what taking it does.

local function loot(name: string, index: number, news: string, effect: (mole: Entity) -> ())
	local function take(self: Entity, mole: Entity)
		effect(mole)
		game.news = news
		audio.play("loot.wav")
		world.particles(self.x, self.y, { count = 12, colors = { "#fff", "#ffd860" }, glow = true })
		self:despawn()
	end
	entity(name, {
		tags = { "loot", "thing" },
		view = { sprite = "loot.png", frame = { 12, 12 }, index = index, outline = "#1a1420", layer = 1 },
		on = { { message = "taken", run = take } },
	})
end

loot("coins", 0, "Ten gold.", function(mole: Entity)
	mole.gold += 10
end)

loot("mushroom", 1, "You feel better.", function(mole: Entity)
	mole.hp = math.min(mole.hp + 3, mole.most_hp)
end)

loot("oil", 2, "Oil. Right click to flare.", function(mole: Entity)
	mole.oil += 1
end)

loot("pick", 3, "A sharper pick!", function(mole: Entity)
	mole.power += 1
end)

loot("sunstone", 4, "The sunstone!", function()
	game:go("won")
end)

extend("sunstone", { view = { light = { radius = 40, color = "#ffd860" } } })
