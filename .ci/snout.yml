# Snout's globals, for selene. Their members and arguments are left to the type checker.
base: luau
globals:
  # Newer than selene's own list of Luau's library.
  math.isfinite: { any: true }
  math.isinf: { any: true }
  math.isnan: { any: true }
  vector.lerp: { any: true }
  entity:
    any: true
  tile:
    any: true
  scent:
    any: true
  collide:
    any: true
  wait:
    any: true
  spawn:
    any: true
  game:
    any: true
  none:
    any: true
  args:
    any: true
  world:
    any: true
  map:
    any: true
  input:
    any: true
  window:
    any: true
  draw:
    any: true
  camera:
    any: true
  data:
    any: true
  extend:
    any: true
  font:
    any: true
  test:
    any: true
  audio:
    any: true
  save:
    any: true
