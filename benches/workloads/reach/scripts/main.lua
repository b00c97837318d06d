-- One emitter in the middle of an empty map.   --arg side=N   --arg model=diffuse|distance
-- A `distance` emitter changes cell on every tick.
local side, model = tonumber(args.side) or 512, args.model or "diffuse"

scent("food", { model = model })
entity("source", { emits = { food = 100 } })

entity("game", {
  init = function()
    map.load({ size = { side, side }, tile_size = 8 })
    spawn("source", { x = side * 4, y = side * 4 })
  end,
  update = function()
    if model == "distance" then
      world.first("source").x = side * 4 + world.tick() % 16 * 8
    end
  end,
})
