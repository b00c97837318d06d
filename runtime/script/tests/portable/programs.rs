//! Makes random games out of the habits that could show an address, the collector, or whether frames are drawn.

use snout_sim::Rng;

/// Long enough for weak tables to be cleared during play.
pub const TICKS: u32 = snout_script::limits::WEAK_TABLE_TICKS + 20;

/// `note` folds whatever a script can see into a sum, which the game keeps in a field.
const PRELUDE: &str = r#"
local seen, pool, tasks = { sum = 0 }, { {} }, {}
local plain, holes = {}, {}
shared = {}
local weak_keys, weak_values = setmetatable({}, { __mode = "k" }), setmetatable({}, { __mode = "v" })
local weak = setmetatable({}, { __mode = "kv" })
local bytes, words = buffer.create(64), string.gmatch(string.rep("ab c ", 2000), "%a+")
local function note(...)
	for index = 1, select('#', ...) do
		local text = tostring((select(index, ...)))
		for place = 1, #text do seen.sum = (seen.sum * 31 + text:byte(place)) % 1000000007 end
	end
end
local function counter()
	local count = 0
	return function() count += 1 return count end
end
local function keep(value)
	pool[math.random(math.min(#pool + 1, 12))] = value
	return value
end
local function resume(task)
	if type(task) == "thread" then note(coroutine.resume(task, math.random(9))) elseif task then note(pcall(task, 1)) end
end
entity("mote", { lifetime = 0.5 })
"#;

/// In these, each `$name` stands for a choice from the list of that name.
const TABLES: &[&str] = &["plain", "plain", "holes", "shared", "game.bag", "weak_keys", "weak_values", "weak"];
const VALUES: &[&str] = &[
    "'key' .. math.random(30)",
    "string.rep('long', math.random(12))",
    "math.random(20)",
    "math.random(20)",
    "math.random(8) / 4",
    "math.random(2) == 1",
    "{}",
    "keep({})",
    "keep(counter())",
    "function() end",
    "coroutine.create(print)",
    "buffer.create(4)",
    "newproxy()",
    "vector.create(math.random(4), 0, 1)",
    "spawn('mote')",
    "pool[math.random(#pool)]",
    "print",
];
const NUMBERS: &[&str] = &[
    "math.sin(math.random() * 99)",
    "math.random() ^ math.random()",
    "(math.random() * 9) ^ 3",
    "math.lerp(math.random(), 7.3, math.random())",
    "math.exp(math.random()) * math.atan2(math.random(), 0.3)",
    "math.noise(math.random() * 9, 0.5)",
];
const STATEMENTS: &[&str] = &[
    "$table[$value] = $value",
    "$table[$value] = $value",
    "for _ = 1, math.random(6) do $table[$value] = $value end",
    "$table[$value] = nil",
    "local t = $table for key in pairs(t) do if math.random(3) == 1 then t[key] = nil end end",
    "for key, value in pairs($table) do note(key, value) end",
    "for key in $table do note(key) end",
    "note(next($table))",
    "note(#$table)",
    "table.insert($table, $value)",
    "note(table.remove($table))",
    "if math.random(20) == 1 then table.clear($table) end",
    "for key in table.clone($table) do note(key) end",
    "for index = 1, math.random(200) do local _ = { 'garbage' .. index, {} } end",
    "note($value)",
    "note($number)",
    "note(collectgarbage('count'))",
    "note(words())",
    "note(pcall(error, {}))",
    "buffer.writeu8(bytes, math.random(0, 63), math.random(255)) note(buffer.readu32(bytes, math.random(0, 60)))",
    "local it = pool[math.random(#pool)] if type(it) == 'function' then note(it()) end",
    "resume(tasks[math.random(4)])",
    "resume(tasks[math.random(4)])",
    "local task = tasks[math.random(4)] if type(task) == 'thread' and math.random(9) == 1 then note(pcall(coroutine.close, task)) end",
];
/// Their bodies hold objects in locals, in open upvalues and in loops, across yields.
const TASKS: &[&str] = &[
    "coroutine.create(function(n) for _ = 1, 30 do local held = $value $statement n += coroutine.yield(held, n) end end)",
    "coroutine.wrap(function() local n = 0 keep(function() n += 1 return n end) while n < 40 do n += 2 $statement coroutine.yield(n) end end)",
    "coroutine.wrap(function() for key in pairs($table) do coroutine.yield(key) end end)",
    "coroutine.create(function() note(pcall(function() $statement coroutine.yield() $statement coroutine.yield() error('x') end)) end)",
    "coroutine.wrap(function(...) local inner = coroutine.wrap(function() while true do coroutine.yield($value) end end) for _ = 1, 9 do coroutine.yield(inner(), ...) end end)",
];

pub fn generate(seed: u64) -> String {
    let rng = &mut Rng::with_seed(seed);
    let mut block = |count: u32, pattern: &str| (0..count).map(|_| expand(pattern, rng) + "\n").collect::<String>();
    let update = block(24, "if math.random(3) == 1 then $statement end")
        + &block(4, "if math.random(12) == 1 then tasks[math.random(4)] = $task end");
    // Drawing tries all the same things. Those that it may not do are errors.
    let draw = block(12, "pcall(function() $statement end)").replace("note(it())", "note(it)");
    format!(
        "{PRELUDE}
entity('game', {{
model = {{ sum = 0, bag = {{}} }},
update = function(self)
{update}
for _, t in {{ plain, holes, shared, self.bag, weak_keys, weak_values, weak }} do
	local count = 0
	for key in t do count += 1 if count > 24 then t[key] = nil end end
end
self.sum = seen.sum
end,
view = {{ draw = function()
{draw}
end }},
}})"
    )
}

fn expand(pattern: &str, rng: &mut Rng) -> String {
    let Some((before, rest)) = pattern.split_once('$') else { return pattern.to_owned() };
    let (name, after) = rest.split_at(rest.find(|it: char| !it.is_ascii_lowercase()).unwrap_or(rest.len()));
    let choices = match name {
        "table" => TABLES,
        "value" => VALUES,
        "number" => NUMBERS,
        "statement" => STATEMENTS,
        _ => TASKS,
    };
    let chosen = expand(choices[rng.u32(..choices.len() as u32) as usize], rng);
    let chosen = if name == "statement" { format!("do {chosen} end") } else { chosen };
    format!("{before}{chosen}{}", expand(after, rng))
}
