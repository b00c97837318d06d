//! Random programs, and random edits of lists, against what a reload should make of them.

use snout_sim::Rng;

use crate::common::Play;
use crate::{MAIN, reload};

const VARIABLES: usize = 8;

/// `pick` goes a random way into the variables. It uses only keys that it can sort.
const HELPERS: &str = "
local function keys_of(t)
    local keys = {}
    for key in next, t do if type(key) == 'string' or type(key) == 'number' then table.insert(keys, key) end end
    table.sort(keys, function(a, b) return tostring(a) < tostring(b) end)
    return keys
end
local function pick(value)
    while type(value) == 'table' and math.random(3) > 1 do
        local keys = keys_of(value)
        if #keys == 0 then break end
        value = rawget(value, keys[math.random(#keys)])
    end
    return value
end
local function counter(n) return function() n += 1 return n end end
local function ring(size)
    local nodes = {}
    for index = 1, size do nodes[index] = { all = nodes } end
    for index, node in nodes do node.next = nodes[index % size + 1] end
    return nodes
end
local Class = {}
Class.__index = Class
function Class:bump() self.bumps = (rawget(self, 'bumps') or 0) + 1 return self.bumps end
";

/// In these, `@` stands for another value, `#` for a digit, and `$` for a variable that is declared by then.
const VALUES: &[&str] = &[
    "#",
    "#",
    "'word#'",
    "0 / 0",
    "true",
    "math.random()",
    "$",
    "$",
    "{}",
    "{ @, @, @ }",
    "{ @, @ }",
    "{ #, #, #, # }",
    "{ name = 'word#', part = @ }",
    "{ @, [#] = @, key = @ }",
    "{ [{}] = @ }",
    "table.create(#, @)",
    "ring(#)",
    "setmetatable({ part = @ }, Class)",
    "table.freeze({ @ })",
    "counter(#)",
    "function() return # end",
    "{ counter(#), counter(#), counter(#) }",
    "newproxy()",
    "buffer.create(4)",
    "vector.create(#, 0, 0)",
    "coroutine.wrap(function() for n = 1, 1e9 do coroutine.yield(n) end end)",
    "(save.get('key#') or #)",
    "(save.get('list') or { #, # })",
    "math",
];
const TOP_LEVEL: &[&str] = &["save.set('key#', #)", "save.set('runs', (save.get('runs') or 0) + 1)", "", "", ""];
/// `t` is some table that can be written to, and `it` is anything.
const STATEMENTS: &[&str] = &[
    "$ = it",
    "$ = @",
    "self.spare = table.clone(t)",
    "if type(it) == 'table' and it ~= math then $ = table.clone(it) end",
    "table.insert(t, it)",
    "table.insert(t, 1, @)",
    "table.remove(t, 1)",
    "t[#], t[#] = t[#], t[#]",
    "t.key = it",
    "t.name = nil",
    "self.spare = it",
    "self.sum += if self.spare == it then 1 else 0",
    "if type(it) == 'function' then self.sum += tonumber(select(2, pcall(it))) or 0 end",
    "if getmetatable(t) == Class then self.sum += t:bump() end",
    "if type(it) == 'buffer' then buffer.writeu8(it, 0, math.random(99)) end",
    "save.set('key#', math.random(99))",
    "save.set('list', { math.random(9) })",
];

fn expand(pattern: &str, declared: usize, depth: u32, rng: &mut Rng) -> String {
    let expand_letter = |letter| match letter {
        '@' if depth < 3 => format!("({})", expand(VALUES[rng.usize(..VALUES.len())], declared, depth + 1, rng)),
        '$' if declared > 0 => format!("v{}", rng.usize(..declared)),
        '@' | '#' | '$' => rng.u32(1..5).to_string(),
        other => other.to_string(),
    };
    pattern.chars().map(expand_letter).collect()
}

fn program(rng: &mut Rng) -> String {
    let mut text = HELPERS.to_owned();
    for number in 0..VARIABLES {
        let (scope, extra) = (if rng.bool() { "local " } else { "" }, TOP_LEVEL[rng.usize(..TOP_LEVEL.len())]);
        text += &expand(&format!("{scope}v{number} = @; {extra}\n"), number, 0, rng);
    }
    let all = format!("{{ {} }}", (0..VARIABLES).map(|number| format!("v{number} = v{number},")).collect::<String>());
    text += "entity('game', { model = { all = none, spare = none, sum = 0 }, update = function(self)\n";
    for _ in 0..10 {
        let statement = expand(STATEMENTS[rng.usize(..STATEMENTS.len())], VARIABLES, 1, rng);
        text += &format!(
            "if math.random(4) == 1 then local t, it = pick({all}), pick({all})
                if type(t) ~= 'table' or table.isfrozen(t) or t == Class then t = {{}} end
                {statement} end\n"
        );
    }
    text + &format!("self.all = {{ {all}, save.get('runs'), save.get('key1'), save.get('key2') }} end }})")
}

#[test]
fn a_reload_of_a_comment_changes_nothing_in_a_random_program() {
    for seed in 0..std::env::var("SNOUT_PROGRAMS").map_or(40, |count| count.parse().unwrap()) {
        let rng = &mut Rng::with_seed(seed);
        let script = program(rng);
        let (mut reloaded, mut left) = (Play::new(&script), Play::new(&script));
        let mut lines: Vec<&str> = script.lines().collect();
        for round in 0..5 {
            lines.insert(rng.usize(..lines.len()), "-- a comment");
            reloaded.folder.write(MAIN, lines.join("\n"));
            assert_eq!(reload(&mut reloaded), "", "seed {seed}, round {round}:\n{script}");
            for _ in 0..rng.u32(1..6) {
                let hashes = [&mut reloaded, &mut left].map(|play| play.ticks(1).game.hash());
                assert_eq!(hashes[0], hashes[1], "seed {seed}, round {round}:\n{script}");
            }
        }
    }
}

/// Only removes or only inserts, since one next to the other can't be told from a change.
fn vary(items: &[u32], first_new: u32, rng: &mut Rng) -> Vec<u32> {
    let (mut items, removes) = (items.to_vec(), rng.bool());
    for new in first_new..first_new + rng.u32(..4) {
        match removes {
            true if items.is_empty() => {}
            true => _ = items.remove(rng.usize(..items.len())),
            false => items.insert(rng.usize(..=items.len()), new),
        }
    }
    items
}

#[test]
fn a_merged_list_has_the_changes_of_both_sides_in_the_order_of_each() {
    // How an item is written, and how its number is read back. An edit changes every `power`.
    let forms = [
        ("NUMBER", "item"),
        ("{ name = 'NUMBER', power = POWER }", "item.name"),
        ("function() return NUMBER end", "item()"),
    ];
    for seed in 0..90 {
        let (rng, (form, number_of)) = (&mut Rng::with_seed(seed), forms[seed as usize % forms.len()]);
        let old: Vec<u32> = (1..rng.u32(1..9)).collect();
        let (played, new) = (vary(&old, 100, rng), vary(&old, 200, rng));
        let item =
            |number: &u32, power: &str| form.replace("NUMBER", &number.to_string()).replace("POWER", power) + ",";
        let script = |items: &[u32], power| {
            format!("held = {{}} list = {{ {} }}", items.iter().map(|it| item(it, power)).collect::<String>())
        };
        let mut play = Play::new(&script(&old, "1"));
        let in_play = |number: &u32| if *number < 100 { format!("list[{number}],") } else { item(number, "0") };
        let items: String = played.iter().map(in_play).collect();
        play.eval(&format!(
            "held.items = {{ {items} }} table.clear(list) table.move(held.items, 1, #held.items, 1, list)"
        ));
        play.folder.write(MAIN, script(&new, "2"));
        reload(&mut play);

        let mut numbers = |list: &str, condition: &str| -> Vec<u32> {
            let code = format!(
                "local all = '' for _, item in {list} do if {condition} then all ..= {number_of} .. ' ' end end return all"
            );
            play.eval(&code).split_whitespace().map(|it| it.parse().unwrap()).collect()
        };
        let only = |items: &[u32], others: &[u32]| -> Vec<u32> {
            items.iter().filter(|it| **it >= 100 || others.contains(it)).copied().collect()
        };
        let (from_play, from_edit, case) = (only(&played, &new), only(&new, &played), (seed, &old, &played, &new));
        let merged = numbers("list", "true");
        assert_eq!(Vec::from_iter(merged.iter().copied().filter(|it| *it < 200)), from_play, "{case:?}");
        assert_eq!(Vec::from_iter(merged.iter().copied().filter(|it| it / 100 != 1)), from_edit, "{case:?}");
        assert_eq!(numbers("held.items", "table.find(list, item)"), from_play, "the same objects: {case:?}");
        assert_eq!(numbers("list", "type(item) == 'table' and item.power == 1"), [0; 0], "{case:?}");
    }
}
