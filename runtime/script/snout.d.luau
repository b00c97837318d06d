-- Snout's Lua API. Positions are in pixels with y down, times in seconds, angles in radians.
--
-- `snout check` reads this file too. It looks up each argument and option whose type is `Color`, `Selector`, or one
-- of the `...Name` and `...Path` aliases, and takes a function marked "Top level only." for a definition.

--- A game object. Besides these members it has the fields of its kind's `model`.
export type Entity = {
	--- The centre. Changing it teleports, and ends any knockback.
	x: number,
	y: number,
	--- Pixels per second.
	vx: number,
	vy: number,
	--- Added to `vy` each second.
	gravity: number,
	--- How fast velocity fades: it is multiplied by `exp(-drag)` each second.
	drag: number,
	--- The name given to `entity`.
	read kind: string,
	--- The innermost. Nil if its kind has no states.
	read state: string?,
	--- False from the moment it despawns.
	read alive: boolean,
	--- Whether the last move was stopped from below.
	read on_ground: boolean,
	--- What it shows now, whose keys can be set.
	read view: View,
	--- Leaves the current state and enters another, at once.
	go: (self: Entity, state: StateName) -> (),
	--- Pushes a state on top of the current one, which is suspended.
	push: (self: Entity, state: StateName) -> (),
	--- Pops the top state, and resumes the one under it with its timers intact.
	pop: (self: Entity) -> (),
	--- Runs the entity's rules for a message, at once.
	send: (self: Entity, message: MessageName, ...any) -> (),
	--- The scent in the entity's cell.
	smell: (self: Entity, scent: ScentName) -> number,
	--- Steers towards a stronger scent for this tick.
	follow: (self: Entity, scent: ScentName, speed: number) -> (),
	--- Steers towards a weaker scent for this tick.
	flee: (self: Entity, scent: ScentName, speed: number) -> (),
	--- Asks a grid mover to turn as soon as it can.
	turn: (self: Entity, dx: number, dy: number, speed: number?) -> (),
	--- Adds knockback: a fading velocity that steering doesn't overwrite.
	impulse: (self: Entity, vx: number, vy: number) -> (),
	--- Whether a tile or another entity would stop it from moving this far.
	blocked: (self: Entity, dx: number, dy: number) -> boolean,
	--- Keeps it at an offset from `parent`, which is the present one if none is given, until it despawns with that.
	attach: (self: Entity, parent: Entity, dx: number?, dy: number?) -> Entity,
	--- Lets it go, with its parent's velocity.
	detach: (self: Entity) -> (),
	--- Its parent, if it is attached.
	attached_to: (self: Entity) -> Entity?,
	--- Eases numeric fields, and under `view` its `alpha`, `scale` and `rotation`, to new values.
	tween: (self: Entity, goals: { [string]: any }, seconds: number, options: TweenOptions?) -> (),
	--- Whether the entity matches a selector.
	is: (self: Entity, selector: Selector) -> boolean,
	--- Removes it. It can be read until the tick ends, and a second call is harmless.
	despawn: (self: Entity) -> (),
	--- Names its place in the map that spawned it, the same on every visit and in every run. Nil if no map did.
	map_id: (self: Entity) -> string?,
	[string]: any,
}

--- The options of `tween`.
export type TweenOptions = {
	--- `"linear"`, or `"in_"`, `"out_"` or `"in_out_"` before `quad`, `cubic`, `sine`, `expo`, `back`,
	--- `elastic` or `bounce`. The default is `"out_quad"`.
	ease: string?,
	--- Sent to the entity at the end.
	message: MessageName?,
}

--- What an entity shows now. A value written here lasts until a state sets the same key.
export type View = {
	--- The name of the one that is playing.
	animation: string?,
	--- The frame of the sheet, from 0. Setting it stops the animation.
	frame: number,
	--- Mirrors it left to right.
	flip_x: boolean,
	--- Mirrors it top to bottom.
	flip_y: boolean,
	--- Clockwise.
	rotation: number,
	--- 1 is its own size.
	scale: number,
	--- Multiplies its colours.
	tint: Color?,
	--- From 0, transparent, to 1, opaque.
	alpha: number,
	visible: boolean,
	--- Another image, which is cut into the same frames.
	sprite: ImagePath?,
	--- Fills its shape, in place of a sprite.
	color: Color?,
	--- Higher layers cover lower ones.
	layer: number,
	--- These multiply `scale`, to squash and stretch.
	scale_x: number,
	scale_y: number,
	--- Covers the picture within its shape, as for a flash.
	fill: Color?,
	--- A line round the picture's shape.
	outline: Color?,
	--- For each colour of the picture, the one to show in its place.
	palette: { [string]: Color }?,
	--- `"normal"`, `"add"`, `"multiply"` or `"erase"`.
	blend: string?,
	--- The keys that a new table leaves out stay as they are.
	light: Light?,
	--- For the game: the light where there is no other.
	ambient: Color?,
}

--- A light, which shows where the game's `ambient` is darker than white.
export type Light = {
	--- The default is 48.
	radius: number?,
	--- Its alpha is its strength. The default is white.
	color: Color?,
	--- Whether solid tiles cast shadows.
	shadows: boolean?,
	--- `{ x, y }` from the position. It flips with the view.
	offset: { number }?,
}

--- `"#rgb"`, `"#rgba"`, `"#rrggbb"` or `"#rrggbbaa"`.
export type Color = string

--- Picks entities: a kind, a tag or `"*"`, optionally with a state, as in `"ghost:scared"`.
export type Selector = string

--- A name given to `entity`.
export type KindName = string

--- The state to enter: a key of the kind's `states`.
export type StateName = string

--- A message that a rule or a `wait` listens for.
export type MessageName = string

--- A name given to `tile`.
export type TileName = string

--- A name given to `scent`.
export type ScentName = string

--- A built-in input action, or a name given to `input.bind`.
export type ActionName = string

--- A name given to `font`.
export type FontName = string

--- The name that the call defines.
export type NewName = string

--- A file under `assets/`.
export type AssetPath = string

--- A JSON, TOML, CSV, TSV or text file under `assets/`.
export type DataPath = string

--- A text map or a Tiled map under `assets/`.
export type MapPath = string

--- A PNG, Aseprite, JPEG, GIF, BMP or WebP file under `assets/`.
export type ImagePath = string

--- A WAV, Ogg, MP3 or FLAC file under `assets/`.
export type SoundPath = string

--- A number, or the name of a field that holds one.
export type Amount = number | string

--- Frames of the sheet in order, with `fps` (8) and `loop` (true).
export type Animation = { [number]: number, fps: number?, loop: boolean? }

--- How a kind, a state or a tile looks.
export type ViewDefinition = {
	--- A PNG or Aseprite file under `assets/`. An Aseprite file brings its frames, and its tags as animations.
	sprite: ImagePath?,
	--- The size of one frame of the sheet. Frames count from 0, left to right, then down.
	frame: { number }?,
	--- The frame to show when no animation plays.
	index: number?,
	--- By name.
	animations: { [string]: Animation }?,
	--- The one to play.
	animation: string?,
	--- Fills its shape, in place of a sprite.
	color: Color?,
	--- Draws with `draw.*`, in world coordinates; the game's draws last, in screen coordinates.
	draw: ((self: Entity) -> ())?,
	--- Higher layers cover lower ones. Tiles lie under the entities of their layer.
	layer: number?,
	--- The pixel of the frame that sits on `x, y`. The default is its centre.
	origin: { number }?,
	--- Within the layer, whatever is lower on screen covers what is higher.
	y_sort: boolean?,
	--- `"flip"` or `"rotate"`: turns art that faces right towards the way it moves.
	face: string?,
	--- This and the keys down to `ambient` are the initial values of the same keys in `View`. `false` is none.
	flip_x: boolean?,
	flip_y: boolean?,
	rotation: number?,
	scale: number?,
	tint: Color?,
	alpha: number?,
	visible: boolean?,
	scale_x: number?,
	scale_y: number?,
	fill: (Color | false)?,
	outline: (Color | false)?,
	palette: ({ [string]: Color } | false)?,
	blend: string?,
	light: (Light | false)?,
	ambient: (Color | false)?,
	--- For the game: the colour that the canvas clears to.
	background: Color?,
	--- For a tile: adds to the frame 1, 2, 4 and 8 for the same tile above, right, below and left.
	autotile: boolean?,
}

--- A trigger, a guard or both, and what to do. A guard alone is tested each tick.
export type Rule = {
	--- Once, after this many seconds, or a `{ min, max }` range.
	after: (Amount | { Amount })?,
	--- Repeatedly, at this interval. A range gives a new random interval each time.
	every: (Amount | { Amount })?,
	--- Each tick that this scent is `above` or `below` a level.
	smell: ScentName?,
	--- Each tick that this field is `above` or `below` a level.
	field: string?,
	--- The level for `smell` or `field`.
	above: Amount?,
	below: Amount?,
	--- Each tick that `steer.to` has it at its goal or, if `false`, finds no way there.
	arrived: boolean?,
	--- When it is sent this message.
	message: string?,
	--- When this input action is pressed.
	pressed: ActionName?,
	--- When it is released.
	released: ActionName?,
	--- The one player whose `pressed` or `released` counts, from 1. The default is any.
	player: number?,
	--- `true`, or the name of one animation.
	animation_end: (boolean | string)?,
	-- A message's arguments are `never`, since the checker refuses to narrow `any` to an annotation.
	when: ((self: Entity, ...never) -> any)?,
	--- Runs before any change of state. It gets a message's arguments, as `when` does.
	run: ((self: Entity, ...never) -> ())?,
	--- The state to go to.
	go: StateName?,
	--- The state to push on top of the current one.
	push: StateName?,
	--- Pops the top state.
	pop: boolean?,
	--- Lets `go` re-enter the current state.
	restart: boolean?,
	--- Keeps the later and outer rules from hearing its message, press or animation's end.
	stop: boolean?,
}

--- Sets the velocity each tick, with no Lua. With only `speed`, the entity keeps its heading.
export type Steer = {
	--- A scent to move towards.
	follow: ScentName?,
	--- A scent to move away from.
	flee: ScentName?,
	--- A selector, for its nearest match, or a field that holds an entity or a point, `{ x = 8, y = 8 }`.
	seek: string?,
	--- A field that holds an entity or a point, to go round walls to.
	to: string?,
	--- With `to`, how near to a goal in sight counts as there.
	within: Amount?,
	--- Moves in random directions.
	wander: boolean?,
	--- `true` for the direction keys and any gamepad, or a player's number.
	input: (boolean | number)?,
	--- Pixels per second. It must be given.
	speed: Amount?,
	--- `false` keeps a grid mover from turning back, except in a dead end.
	reverse: boolean?,
}

--- One state of a kind.
export type State = {
	--- Runs as the state is entered.
	enter: ((self: Entity) -> ())?,
	--- Runs each tick, as well as the kind's.
	update: ((self: Entity, dt: number) -> ())?,
	--- Runs as the state is left.
	exit: ((self: Entity) -> ())?,
	--- Starts after `enter`, can `wait`, and ends when the state is left.
	script: ((self: Entity) -> ())?,
	--- Rules for this state, which run before its parents' and its kind's.
	on: { Rule }?,
	--- States inside it. Names are unique in a kind.
	states: { [string]: State }?,
	--- The one that entering it leads to. It must be given if there are several.
	initial: StateName?,
	--- Replaces the kind's.
	steer: Steer?,
	--- Replaces the kind's shape, as `radius`, `length` and `angle` do.
	size: { Amount }?,
	radius: Amount?,
	length: Amount?,
	angle: Amount?,
	--- Overrides the kind's, key by key.
	view: ViewDefinition?,
	--- Added to the kind's.
	tags: { string }?,
	--- Overrides the kind's, key by key, as `masks` does.
	emits: { [string]: Amount }?,
	masks: { [string]: Amount }?,
	--- For the game: freezes scent and every pausable entity.
	pause: boolean?,
}

--- What `entity` and `extend` take.
export type Kind = {
	--- A kind to inherit everything from, pairs included.
	extends: KindName?,
	--- More names that selectors find it by.
	tags: { string }?,
	--- The collision box, centred on `x, y`. With no size or radius there are no pairs.
	size: { Amount }?,
	--- Makes it round, in place of a `size`.
	radius: Amount?,
	--- With a `radius`, makes it a capsule that reaches this far from `x, y`.
	length: Amount?,
	--- The way that a capsule points. Changing the field that this names swings it.
	angle: Amount?,
	--- Two that have a mass exchange momentum in a `"bounce"`, and share a `"separate"` by it.
	mass: Amount?,
	--- `"free"` (the default), `"grid"`, or `"through"`, which ignores tiles.
	move: string?,
	--- Fields and their defaults. A table is copied for each entity.
	model: { [string]: any }?,
	view: ViewDefinition?,
	--- For each scent, the strength that it emits.
	emits: { [string]: Amount }?,
	--- For each diffusing scent, what its cell is multiplied by: 0 blocks it.
	masks: { [string]: Amount }?,
	steer: Steer?,
	--- The first state. It must be given if there are several.
	initial: StateName?,
	states: { [string]: State }?,
	--- Rules for every state.
	on: { Rule }?,
	--- Runs when it spawns, before the first `enter`.
	init: ((self: Entity) -> ())?,
	--- Runs each tick, in every state.
	update: ((self: Entity, dt: number) -> ())?,
	--- Runs when it despawns.
	on_despawn: ((self: Entity) -> ())?,
	--- Seconds until it despawns.
	lifetime: (Amount | { Amount })?,
	--- Survives `map.load`.
	persistent: boolean?,
	--- `false` keeps it running while the game is paused.
	pausable: boolean?,
}

--- Where two parties met. The normal points at the first, and the velocity is from before the stop. `time` is the
--- share of the tick at which they met.
export type Contact = { x: number, y: number, nx: number, ny: number, vx: number, vy: number, time: number }

--- A tile as a party to a contact.
export type Tile = { name: string, col: number, row: number }

--- A party to a contact. It has both types so that a handler may annotate it as either.
export type Party = Entity & Tile

--- Gets two entities, or an entity and a `Tile`, in the rule's order.
export type Handler = (first: Party, second: Party, contact: Contact) -> ()

--- What `collide` takes, when one function is not enough.
export type Pair = {
	--- `"block"`, `"one_way"`, `"bounce"`, `"separate"` or `"pass"`. It acts on the first party.
	response: string?,
	--- The share of their closing speed that a `"bounce"` gives back, from 0 to 10. The default is 1.
	restitution: number?,
	--- Runs when the contact begins.
	enter: Handler?,
	--- Runs while it lasts.
	stay: Handler?,
	--- Runs when it ends.
	exit: Handler?,
	--- Runs on each tick that the second party pushes the first, which has nowhere to go.
	crush: Handler?,
	--- Only the matching rules of the highest priority count. The default is 0.
	priority: number?,
	--- Replaces the rules registered earlier for the same two selectors.
	replace: boolean?,
}

--- What `tile` takes.
export type TileDefinition = {
	--- Blocks entities and scent.
	solid: boolean?,
	--- Its height at the left and at the right, from 0 to 1.
	slope: { number }?,
	--- More names that `collide` finds it by.
	tags: { string }?,
	view: ViewDefinition?,
	--- For each scent, the strength that it emits.
	emits: { [string]: number }?,
}

--- What `scent` takes.
export type Scent = {
	--- `"diffuse"` (the default), `"trail"` or `"distance"`.
	model: string?,
	--- Diffuse: the share that flows to each neighbour in a pass (0.2), up to 0.25.
	spread: number?,
	--- Diffuse: the share lost in a pass (0.01). Trail: the amount lost in a tick (1).
	decay: number?,
	--- Diffuse: passes in a tick (4).
	passes: number?,
	--- Diffuse: `"reflect"` (the default) or `"absorb"`.
	walls: string?,
	--- Distance: allows diagonal steps.
	diagonal: boolean?,
	--- Solid tiles that the scent passes through.
	through: { string }?,
}

--- A map comes from one of `file`, `rows` and `size`.
export type MapSource = {
	--- A text map or a Tiled map under `assets/`.
	file: MapPath?,
	--- What `map_id` starts with. The default is the file's name, or a hash of the rows.
	name: string?,
	--- Lines of characters.
	rows: { string }?,
	--- Columns and rows of empty floor.
	size: { number }?,
	--- The default is 8.
	tile_size: number?,
	--- Joins each edge to the opposite one.
	wrap: boolean?,
	--- For each character a tile, a kind to spawn, or `{ tile, spawn, fields }`.
	legend: { [string]: any }?,
}

--- The options of `world.raycast`.
export type RayOptions = {
	--- Solid tiles that don't stop it.
	through: { TileName }?,
	--- The entity that casts it. The ray then hits any other that it starts in.
	ignore: Entity?,
}

--- A column and a row.
export type Cell = { col: number, row: number }

--- The options of `map.path`.
export type PathOptions = {
	--- Allows diagonal steps, which cost √2 times as much and never cut a corner.
	diagonal: boolean?,
	--- Solid tiles that it may enter.
	through: { TileName }?,
	--- For each tile, solid or not, what a step into it costs in place of 1. `math.huge` keeps it out.
	costs: { [string]: number }?,
	--- Cells, or entities for the cells under them, that it may not enter but as its goal.
	avoid: ({ Cell } | { Entity })?,
}

--- The options of `data.load`. All but `format` are for CSV and TSV.
export type DataOptions = {
	--- `"json"`, `"toml"`, `"csv"`, `"tsv"` or `"text"`. The default goes by the file's extension.
	format: string?,
	--- The columns that hold numbers. The others stay text.
	numbers: { string }?,
	--- `","`, `";"`, `"\t"` or `"|"`, if the file leaves it in doubt.
	separator: string?,
	--- The row that names the columns, from 1, if the file leaves it in doubt.
	header: number?,
	--- `"."` or `","`, if the file leaves `1,234` in doubt.
	decimal: string?,
}

--- Where a ray stopped, at an `entity` or a `tile`.
export type Hit = {
	x: number,
	y: number,
	nx: number,
	ny: number,
	distance: number,
	entity: Entity?,
	tile: Tile?,
}

--- The options of `draw.sprite`. The rest are as in `View`.
export type SpriteOptions = {
	--- The size of one frame of the sheet.
	frame: { number }?,
	--- The frame to draw, from 0.
	index: number?,
	--- The pixel of the frame that sits on `x, y`. The default is its top left.
	origin: { number }?,
	flip_x: boolean?,
	flip_y: boolean?,
	rotation: number?,
	scale: number?,
	tint: Color?,
	alpha: number?,
	scale_x: number?,
	scale_y: number?,
	fill: Color?,
	outline: Color?,
	palette: { [string]: Color }?,
	blend: string?,
}

--- The options of `draw.panel`. The rest are as in `SpriteOptions`.
export type PanelOptions = {
	--- Pixels, or `{ left, top, right, bottom }`. The default is an Aseprite file's nine-slice, or a third.
	border: (number | { number })?,
	--- Repeats the edges and the middle, which otherwise stretch.
	tile: boolean?,
	frame: { number }?,
	index: number?,
	tint: Color?,
	alpha: number?,
	fill: Color?,
	outline: Color?,
	palette: { [string]: Color }?,
	blend: string?,
}

--- The options of `draw.cells`, which are as in `SpriteOptions`.
export type CellsOptions = {
	scale: number?,
	scale_x: number?,
	scale_y: number?,
	origin: { number }?,
	flip_x: boolean?,
	flip_y: boolean?,
	rotation: number?,
	tint: Color?,
	alpha: number?,
	blend: string?,
}

--- The options of `draw.with`. The rest are as in `View`. The keys are `read` so that an entity passes for one.
export type Transform = {
	--- Where 0, 0 goes, which is also what it turns and grows about.
	read x: number?,
	read y: number?,
	--- `{ x, y, width, height }` in the coordinates outside. Nothing is drawn beyond it.
	read clip: { number }?,
	read rotation: number?,
	read scale: number?,
	read scale_x: number?,
	read scale_y: number?,
	read flip_x: boolean?,
	read flip_y: boolean?,
	read alpha: number?,
	read blend: string?,
}

--- The options of `draw.layer`.
export type LayerOptions = {
	--- What the sheet starts as. The default is clear.
	color: Color?,
	--- These say how the sheet is laid.
	alpha: number?,
	blend: string?,
}

--- The options of `camera.follow`.
export type Following = {
	--- The width and height of a box in the middle, within which the target moves freely.
	deadzone: { number }?,
	--- How fast it catches up: the distance left is multiplied by `exp(-smooth)` each second. 0 is at once.
	smooth: number?,
	--- How far it looks ahead of the target, `{ x, y }`.
	lead: { number }?,
	--- `{ x, y, width, height }`: what may show, in place of the map.
	bounds: { number }?,
	--- Seconds that it takes to go over to a new target, new bounds or a new zoom.
	glide: number?,
	zoom: number?,
}

--- One view of `camera.split`. The rest are as in `Following`.
export type SplitView = {
	follow: Entity?,
	--- `{ x, y, width, height }` on the canvas.
	rect: { number }?,
	deadzone: { number }?,
	smooth: number?,
	lead: { number }?,
	bounds: { number }?,
	glide: number?,
	zoom: number?,
}

--- The options of `draw.text`.
export type TextOptions = {
	color: Color?,
	--- `"left"` (the default), `"center"` or `"right"` of `x`.
	align: string?,
	--- Wraps lines at this many pixels.
	width: number?,
	--- The default is the built-in font.
	font: FontName?,
	--- A whole number.
	scale: number?,
	--- Pixels from one line to the next, before `scale`. The default is the font's.
	line_height: number?,
	--- Shows only this many characters, each where it will be in the whole text.
	reveal: number?,
	--- A pixel wide, all round the glyphs.
	outline: Color?,
	--- A pixel down and to the right.
	shadow: Color?,
	--- Reads tags such as `[#f80]this[/]`. A table also names colours for them, as in `[item]key[/]`.
	markup: (boolean | { [string]: Color })?,
}

--- A font comes from a TrueType, OpenType or BMFont file, or from an image of equal frames.
export type Font = {
	--- The default is the built-in font.
	file: AssetPath?,
	--- The fonts to search, in order, for a character that this one lacks. The built-in font comes last.
	fallback: (string | { string })?,
	--- Pixels from one line to the next. The default fits this font and its fallbacks.
	line_height: number?,
	--- TrueType, OpenType and BMFont: `false` ignores the file's kerning.
	kerning: boolean?,
	--- An image: the size of a frame.
	frame: { number }?,
	--- An image: the character in each frame. The default is ASCII, from the space on.
	characters: string?,
	--- TrueType and OpenType: pixels to the em.
	size: number?,
}

--- A number, or a `{ min, max }` range that gives each particle a random value.
export type Spread = number | { number }

--- The options of `world.particles`.
export type Particles = {
	--- The default is 10.
	count: number?,
	--- Pixels per second. The default is `{ 20, 60 }`.
	speed: Spread?,
	--- The default is every direction.
	angle: Spread?,
	--- Seconds. The default is `{ 0.3, 0.6 }`.
	life: Spread?,
	--- How far from the point they may start.
	radius: number?,
	gravity: number?,
	drag: number?,
	--- Each particle goes through these in its life. The default is white.
	colors: { Color }?,
	--- The side of its square, or `{ first, last }`. The default is 1.
	size: (number | { number })?,
	--- They cover the entities of this layer. The default is over everything.
	layer: number?,
	--- In place of a square. Each particle goes through its frames, and `colors` tint it.
	sprite: ImagePath?,
	--- The size of one frame of the sprite.
	frame: { number }?,
	--- The sprite's scale, or `{ first, last }`.
	scale: (number | { number })?,
	--- Radians a second.
	spin: Spread?,
	--- As in `View`.
	blend: string?,
	--- Adds them to the picture after its lighting, so that they shine in the dark.
	glow: boolean?,
}

--- The options of `audio.play`.
export type SoundOptions = {
	--- From 0. The default is 1.
	volume: number?,
	--- 2 is an octave up, and twice as fast.
	pitch: number?,
	--- From -1, left, to 1, right.
	pan: number?,
	--- Repeats until `audio.stop`.
	loop: boolean?,
	--- The part that repeats, in seconds. Giving either makes it loop.
	loop_start: number?,
	loop_end: number?,
}

--- One playing of an effect.
export type Voice = number

--- The options of `audio.change`. What is left out stays as it is.
export type VoiceOptions = {
	volume: number?,
	pitch: number?,
	pan: number?,
	--- Seconds over which it changes.
	fade: number?,
}

--- The options of `audio.music`.
export type MusicOptions = {
	volume: number?,
	--- Seconds over which the old music crossfades into the new.
	fade: number?,
	--- The default is true.
	loop: boolean?,
	--- The part that repeats, in seconds. What comes before it plays once.
	loop_start: number?,
	loop_end: number?,
}

--- A finger on the screen, in canvas pixels. It is `pressed` in its first tick, and `released` in its last.
export type Touch = { id: number, x: number, y: number, pressed: boolean, released: boolean }

--- Gives a setting, and with an argument changes it first, as `window.fullscreen` does.
export type Setting<T> = (value: T?) -> T

--- Words for a menu or dialogue, or a function that gives them. They go through the style's `translate`.
export type MenuText = string | () -> string

--- One frame of a sprite sheet, in a menu or dialogue.
export type MenuPicture = { sprite: ImagePath, frame: { number }, index: number? }

--- How menus and dialogue look, sound and read.
export type MenuStyle = {
	font: FontName?,
	--- Allows colours inside a text, as in `draw.text`.
	markup: (boolean | { [string]: Color })?,
	text: Color?,
	--- Headings, hints and disabled items.
	dim: Color?,
	--- The selected item, and a speaker's name.
	accent: Color?,
	--- The bar behind the selected item.
	highlight: Color?,
	panel: Color?,
	border: Color?,
	--- Covers the screen behind a menu.
	shade: Color?,
	--- Pixels inside a panel's edge (6).
	padding: number?,
	--- Pixels between rows (3).
	spacing: number?,
	--- `"left"` or `"center"`. The default centres a page whose items show no values.
	align: string?,
	--- Characters of dialogue a second (45).
	reveal_speed: number?,
	--- Draws a panel, in place of `panel` and `border`.
	draw_panel: ((x: number, y: number, width: number, height: number) -> ())?,
	sounds: { move: SoundPath?, confirm: SoundPath?, back: SoundPath?, letter: SoundPath? }?,
	--- Gets each text, and gives the words to show, or nil to leave it.
	translate: ((text: string) -> string?)?,
}

--- A row of a menu. With only a label, it is a heading.
export type MenuItem = {
	label: MenuText,
	--- Shown at the right.
	value: MenuText?,
	--- Shown under the list while it is selected.
	hint: MenuText?,
	icon: MenuPicture?,
	enabled: (boolean | () -> boolean)?,
	--- Makes it a button.
	run: (() -> ())?,
	--- Makes it a button that opens a page.
	open: MenuPage?,
	--- Makes it a button that goes back.
	back: boolean?,
	toggle: Setting<boolean>?,
	--- From `min` (0) to `max` (1), by `step` (a tenth of the way).
	slider: Setting<number>?,
	min: number?,
	max: number?,
	step: number?,
	--- A `Setting` that is one of the list `values`.
	choice: ((value: never) -> any)?,
	values: any?,
	--- Gives the words for a slider's or a choice's value.
	format: ((value: never) -> string)?,
}

--- What `menu.state` and `menu.open` take.
export type MenuPage = {
	title: MenuText?,
	--- A function is called for each tick and frame, so its list can follow the game.
	items: { MenuItem } | () -> { MenuItem },
	--- Runs when the player goes back from it.
	back: (() -> ())?,
	--- Runs each tick, in place of the page's own handling of input.
	update: (() -> ())?,
	--- Its centre. The default is the screen's.
	x: number?,
	y: number?,
	--- The default fits its items.
	width: number?,
	style: MenuStyle?,
}

--- The options of `dialogue.say` and `dialogue.show`.
export type DialogueOptions = {
	speaker: MenuText?,
	portrait: MenuPicture?,
	choices: ({ MenuText } | { string })?,
	--- Puts the box at the top of the screen.
	top: boolean?,
	style: MenuStyle?,
	--- Runs when the line is dismissed, with the choice and its index.
	run: ((choice: any, index: number?) -> ())?,
}

--- An action that the options page lets the player rebind.
export type OptionsControl = { action: ActionName, label: MenuText?, player: number? }

--- What `options.page` takes.
export type OptionsPage = {
	--- The default is the standard actions. An empty list leaves rebinding out.
	controls: { OptionsControl }?,
	--- The game's own, which follow the built-in ones.
	items: { MenuItem }?,
	--- Runs when the player goes back from it.
	back: (() -> ())?,
}

--- What a test drives its game with.
export type Test = {
	--- Runs some ticks, or one.
	step: (self: Test, ticks: number?) -> (),
	--- Runs ticks until a function returns true, and fails after `ticks` (600).
	wait: (self: Test, condition: () -> any, ticks: number?) -> (),
	--- Holds a key, by the name that `input.bind` takes.
	press: (self: Test, key: string, player: number?) -> (),
	--- Releases a key.
	release: (self: Test, key: string, player: number?) -> (),
	--- Presses a key, runs a tick, and releases it.
	tap: (self: Test, key: string, player: number?) -> (),
	--- Moves the pointer, in canvas pixels. To click, tap `"mouse_left"`.
	mouse: (self: Test, x: number, y: number) -> (),
	--- Turns the wheel down by some notches, for the next tick.
	wheel: (self: Test, notches: number) -> (),
	--- Types text, for the next tick.
	type: (self: Test, text: string) -> (),
	--- Holds the left stick. From 0.5 on it also presses a direction.
	stick: (self: Test, x: number, y: number, player: number?) -> (),
	--- Holds the right stick.
	aim: (self: Test, x: number, y: number, player: number?) -> (),
	--- Puts a finger down or moves it. With no point, it lifts the finger.
	touch: (self: Test, x: number?, y: number?, id: number?) -> (),
	--- Fails unless two values are equal. Tables are compared by their contents.
	equal: (self: Test, actual: any, expected: any) -> (),
	--- Fails unless two numbers are within `tolerance` (0.000001) of each other.
	near: (self: Test, actual: number, expected: number, tolerance: number?) -> (),
	--- Fails unless the game looks like `tests/NAME.png`.
	frame: (self: Test, name: string) -> (),
}

--- Defines a kind of entity. Top level only.
declare function entity(name: NewName, definition: Kind): ()
--- Defines a kind of tile. Top level only.
declare function tile(name: NewName, definition: TileDefinition?): ()
--- Defines a scent. Top level only.
declare function scent(name: NewName, definition: Scent?): ()
--- Says what happens when two selectors touch. A function alone is `enter`. Top level only.
declare function collide(first: string, second: string, rule: Handler | Pair): ()
--- Changes a kind: tables merge, `on` and `tags` grow, and callbacks run after the old. Top level only.
declare function extend(kind: KindName, changes: Kind): ()
--- Defines a font for `draw.text`. Top level only.
declare function font(name: NewName, definition: Font): ()
--- Defines a test, which runs in a game of its own. Only under `tests/`.
declare function test(name: string, body: (t: Test) -> (), options: { seed: number?, args: { [string]: string }? }?): ()
--- Makes an entity, then runs its `init` and its first `enter`.
declare function spawn(kind: KindName, fields: { [string]: any }?): Entity
--- In a `script`: waits for seconds, for a function to give a result, for a message's arguments, or for one tick.
declare function wait(awaited: (number | string | () -> any)?): ...any

--- The entity of kind `"game"`.
declare game: Entity
--- In a `model`, declares a field that starts as nil.
declare none: any
--- The command line's `--arg name=value` pairs.
declare args: { [string]: string? }

--- The entities, and the scent among them.
declare world: {
	--- Every match, in spawn order.
	all: (selector: Selector) -> { Entity },
	--- The earliest spawned of the matches.
	first: (selector: Selector) -> Entity?,
	--- How many entities match.
	count: (selector: Selector) -> number,
	--- The matches whose centres are within `radius`, in spawn order.
	near: (selector: Selector, x: number, y: number, radius: number) -> { Entity },
	--- The matches that overlap a box, which is given by its top left, in spawn order.
	within: (selector: Selector, x: number, y: number, width: number, height: number) -> { Entity },
	--- The nearest match and its distance.
	nearest: (selector: Selector, x: number, y: number, radius: number?) -> (Entity?, number?),
	--- The first solid tile, or match of `selector`, on a line, as for line of sight.
	raycast: (x1: number, y1: number, x2: number, y2: number, selector: Selector?, options: RayOptions?) -> Hit?,
	--- Sends a message to every match, at once.
	send: (selector: Selector, message: MessageName, ...any) -> (),
	--- The scent in the cell under a point.
	smell: (scent: ScentName, x: number, y: number) -> number,
	--- The uphill direction, of length 1, or 0, 0 where there is none.
	gradient: (scent: ScentName, x: number, y: number) -> (number, number),
	--- Emits a burst of particles. They are only visual: they don't collide, and queries don't find them.
	particles: (x: number, y: number, options: Particles?) -> (),
	--- The matches as plain data that `save.set` takes, with their fields, states, timers and references to each other.
	store: (selector: Selector) -> any,
	--- Spawns stored entities as they were, with no `init` or `enter`, and returns them.
	restore: (data: any) -> { Entity },
	--- Sets how fast time passes for all that is pausable, from 0 to 16, or with no argument reads it.
	speed: (factor: number?) -> number,
	--- Holds all that is pausable still, for hit-stop. Presses made meanwhile arrive when it ends.
	freeze: (seconds: number) -> (),
	--- Ticks since the start, at 60 a second.
	tick: () -> number,
	--- Ends the game.
	quit: () -> (),
}

--- The grid of tiles.
declare map: {
	--- Clears scent, despawns all but the game and the persistent, then sends the game `"map_loaded"`.
	load: (source: MapSource) -> (),
	--- Unloads the map, clearing and despawning as `load` does.
	clear: () -> (),
	--- Columns and rows count from 0. Empty floor is nil.
	get: (col: number, row: number) -> string?,
	--- Changes a cell. Nil makes it empty floor.
	set: (col: number, row: number, tile: TileName?) -> (),
	--- Whether a cell's tile is solid.
	solid: (col: number, row: number) -> boolean,
	--- The column and row under a point.
	cell: (x: number, y: number) -> (number, number),
	--- The point in the middle of a cell.
	center: (col: number, row: number) -> (number, number),
	--- How many cells hold a tile.
	count: (tile: TileName) -> number,
	--- Every cell that holds a tile, row by row.
	find: (tile: TileName) -> { Tile },
	--- A cheapest list of cells from the first step to the goal, and its cost. Nil if there is no way.
	path: (col: number, row: number, to_col: number, to_row: number, options: PathOptions?) -> ({ Cell }?, number?),
	--- The cells in sight of one, walls included, row by row. The radius is in cells.
	visible: (col: number, row: number, radius: number, options: { through: { TileName }? }?) -> { Cell },
	--- Columns and rows.
	size: () -> (number, number),
	--- A copy of the custom properties of the Tiled map itself.
	properties: () -> { [string]: any },
}

--- Data files.
declare data: {
	--- Reads a file from `assets/` into new tables, or a string. At top level, an edit of the file reloads the data.
	load: (path: DataPath, options: DataOptions?) -> any,
}

--- Keys, the mouse and gamepads, by the actions that they are bound to.
declare input: {
	--- Names an action, or changes its keys, for all players or for one. In play, nil undoes play's changes.
	bind: (action: NewName, keys: { string }?, options: { player: number? }?) -> (),
	--- An action's keys, in the order that they were bound.
	keys: (action: ActionName, player: number?) -> { string },
	--- What is printed on a key, in the player's layout.
	label: (key: string) -> string,
	--- The key or button that went down since the last tick, bound or not, and the player whose pad it is on.
	last_key: () -> (string?, number?),
	--- `"keyboard"`, `"pad"` or `"touch"`: what was last used.
	device: (player: number?) -> string,
	--- Whether one of an action's keys is held. Players count from 1, and nil is any.
	down: (action: ActionName, player: number?) -> boolean,
	--- Whether it went down since the last tick.
	pressed: (action: ActionName, player: number?) -> boolean,
	--- Whether it went up since the last tick.
	released: (action: ActionName, player: number?) -> boolean,
	--- The direction held, no longer than 1.
	vector: (player: number?) -> (number, number),
	--- The right stick, no longer than 1.
	aim: (player: number?) -> (number, number),
	--- How far the `"left"` or `"right"` trigger is pulled, from 0 to 1.
	trigger: (side: string, player: number?) -> number,
	--- Shakes a player's pad, or every pad, with a strength from 0 to 1, for up to 5 seconds.
	rumble: (strength: number, seconds: number, player: number?) -> (),
	--- The pointer, in canvas pixels.
	mouse: () -> (number, number),
	--- How many notches the wheel has turned since the last tick: down, and then right.
	wheel: () -> (number, number),
	--- The fingers on the screen, oldest first.
	touches: () -> { Touch },
	--- What was typed since the last tick.
	text: () -> string,
}

--- The game's window or page. Each function gives its setting, and with an argument changes it first.
declare window: {
	--- Whether it covers the screen.
	fullscreen: (on: boolean?) -> boolean,
	--- The window's size, as a whole multiple of the canvas's, as far as the screen has room.
	scale: (scale: number?) -> number,
	--- Whether the picture grows to the window's edges, by a scale that need not be whole.
	fill: (on: boolean?) -> boolean,
	--- Whether the system's pointer shows.
	cursor: (on: boolean?) -> boolean,
	--- Whether the window has the keyboard's focus.
	focused: () -> boolean,
}

--- Drawing, which only a view's `draw` function may do.
declare draw: {
	--- The canvas's size.
	width: number,
	height: number,
	--- Draws an image from `assets/`, or one frame of it.
	sprite: (path: ImagePath, x: number, y: number, options: SpriteOptions?) -> (),
	--- `y` is the top of the first line.
	text: (text: string | number, x: number, y: number, style: (Color | TextOptions)?) -> (),
	--- How many pixels wide `text` would draw it.
	text_width: (text: string | number, style: TextOptions?) -> number,
	--- Its width and its height.
	text_size: (text: string | number, style: TextOptions?) -> (number, number),
	--- How many characters it has, as `reveal` counts them.
	text_length: (text: string | number, style: TextOptions?) -> number,
	--- `mode` is `"fill"` (the default) or `"line"`, whose width is 1 unless given.
	rect: (x: number, y: number, width: number, height: number, color: Color?, mode: string?, line_width: number?) -> (),
	--- `x, y` is its centre.
	circle: (x: number, y: number, radius: number, color: Color?, mode: string?, line_width: number?) -> (),
	--- `x, y` is its centre.
	ellipse: (x: number, y: number, rx: number, ry: number, color: Color?, mode: string?, line_width: number?) -> (),
	--- The part of a circle between two angles. Filled, it is a slice of pie.
	arc: (x: number, y: number, radius: number, from: number, to: number, color: Color?, mode: string?, line_width: number?) -> (),
	--- `points` is `{ x1, y1, x2, y2, ... }`. It may be concave.
	polygon: (points: { number }, color: Color?, mode: string?, line_width: number?) -> (),
	--- A nine-slice: the image's corners keep their size, and the rest fills the box.
	panel: (path: ImagePath, x: number, y: number, width: number, height: number, options: PanelOptions?) -> (),
	--- A pixel for each byte, row by row. Byte 0 is `palette[1]`.
	cells: (cells: buffer, columns: number, palette: { Color }, x: number, y: number, options: CellsOptions?) -> (),
	--- Shades the map, from clear at 0 to `color` at `max`, which is the scent's peak unless given.
	scent: (scent: ScentName, options: { color: Color?, max: number? }?) -> (),
	--- Moves, turns, fades or clips all that `body` draws. An entity, in place of `transform`, gives its position and its view's pose.
	with: (transform: Transform, body: () -> ()) -> (),
	--- Has `body` draw on a sheet, and then lays that over the canvas.
	layer: (options: LayerOptions?, body: () -> ()) -> (),
	--- A colour, from channels of 0 to 255. Allowed anywhere.
	rgb: (red: number, green: number, blue: number, alpha: number?) -> Color,
	line: (x1: number, y1: number, x2: number, y2: number, color: Color?, width: number?) -> (),
	pixel: (x: number, y: number, color: Color?) -> (),
}

--- Which part of the world is on screen.
declare camera: {
	--- Keeps an entity in view. Nil stops following. It ends a split, as `move` does.
	follow: (target: Entity?, options: Following?) -> (),
	--- Centres the view on a point, at once or over some seconds.
	move: (x: number, y: number, seconds: number?) -> (),
	--- Shares the canvas between several views.
	split: (views: { SplitView }) -> (),
	--- Magnifies the world, at once or over some seconds, and returns the zoom. Nil only reads it.
	zoom: (zoom: number?, seconds: number?) -> number,
	--- The point at the centre of the view. `view` picks one of a split, from 1.
	position: (view: number?) -> (number, number),
	--- The point of the world at a point of the canvas, such as the mouse.
	to_world: (x: number, y: number, view: number?) -> (number, number),
	--- Where a point of the world is on the canvas.
	to_screen: (x: number, y: number, view: number?) -> (number, number),
	--- Fades the screen to a colour, or with nil back, over half a second unless told. `hud = false` spares the game's `draw`.
	fade: (color: Color?, seconds: number?, options: { hud: boolean? }?) -> (),
	--- Screen shake, of up to this many pixels.
	shake: (pixels: number, seconds: number?) -> (),
}

--- Sound effects and music.
declare audio: {
	--- Decodes a file now, so that playing it later doesn't stall a frame. Allowed at top level.
	load: (path: SoundPath) -> (),
	--- Plays a WAV or Ogg file from `assets/`.
	play: (path: SoundPath, options: SoundOptions?) -> Voice,
	--- Changes one voice, unless it has ended.
	change: (voice: Voice, options: VoiceOptions) -> (),
	--- Changes the music, unless it is playing already. Nil ends it.
	music: (path: SoundPath?, options: MusicOptions?) -> (),
	--- Stops one voice, a file wherever it is playing or, with nil, everything.
	stop: (what: (SoundPath | Voice)?, options: { fade: number? }?) -> (),
	--- Sets the volume of everything, or of `"music"` or `"effects"`, and returns it. Nil only reads it.
	volume: (level: number?, group: string?) -> number,
}

--- Saved data, which persists between runs. The game and each mod have their own.
declare save: {
	--- A copy of what was stored, or nil.
	get: (key: string) -> any,
	--- Takes nil, booleans, numbers, strings, and tables of those.
	set: (key: string, value: any) -> (),
}
