-- From the repository's root: snout test --mod examples/ghost-mod

test("the gardener guards a glowcap until the pig comes close", function(t: Test)
	t:tap("enter")
	t:equal(world.count("ghost"), 5)
	local pig, gardener = world.all("pig")[1], world.all("gardener")[1]
	for _, ghost in world.all("ghost") do
		if ghost ~= gardener then
			ghost:despawn()
		end
	end

	t:wait(function()
		return gardener:smell("spores") == 100
	end, 1800)
	t:step(120)
	t:equal(gardener.state, "tend")
	t:equal(#world.near("glowcap", gardener.x, gardener.y, 1), 1)

	local col, row = map.cell(gardener.x, gardener.y)
	pig.x, pig.y = map.center(if col == 1 then 4 else 26, row)
	t:wait(function()
		return gardener.state == "chase"
	end, 60)
	t:wait(function()
		return pig.state == "hurt"
	end)
end)
