//! A wrong script gets the file, the exact line and the nearest right name.

mod common;

use common::{Folder, Play, error_of, repository};

/// A game that is right as it stands, and runs every line of itself. `<right|wrong>` marks a typo to try.
const GHOST: &str = r##"
scent("pig", {
	<spread|spred> = 0.2,
	walls = "<reflect|reflec>",
	through = { "<gate|gaet>" },
})
scent("home", {
	model = "<distance|distanse>",
})
tile("gate", {
	<solid|soild> = true,
	emits = { <home|hom> = 9 },
	view = { sprite = "<art/pig.png|art/pgi.png>" },
})
input.bind("dash", {
	"space",
	"<shift_left|shift_lft>",
})
patience = 3

local function wail(self)
	self.<speed|sped> = 1
	local _ = self.<target|traget>
	self.view.<alpha|alhpa> = 1
	self.view.animation = "<scared|scraed>"
	self:<smell|smel>("pig")
	self:smell("<home|hone>")
	self:follow("<pig|pgi>", 1)
	self:is("<enemy|enmy>")
	self:is("ghost:<chase|chace>")
	self:push("<chase|chse>")
	self:go("<roam|raom>")
	<patience|patiense> = 2
	local _ = <patience|patince>
	<world|wrold>.count("ghost")
	world.<nearest|neerest>("ghost", 0, 0)
	world.first("<ghost|gohst>")
	world.smell("<pig|pog>", 0, 0)
	map.set(0, 0, "<gate|gat>")
	input.down("<dash|dahs>")
	camera.follow(self, { <deadzone|deadzon> = { 1, 1 } })
end

entity("ghost", {
	tags = { "enemy" },
	<size|szie> = { 6, 6 },
	move = "<grid|gird>",
	model = { speed = 40, hp = 3, target = none },
	masks = {
		<pig|pug> = 0,
	},
	initial = "<roam|rome>",
	states = {
		roam = {
			view = { animation = "<walk|wlak>" },
			steer = { wander = true, speed = "speed" },
			on = {
				{ after = 9, go = "chase" },
				{ <after|aftr> = 9, go = "chase" },
				{ smell = "<pig|pi>", above = 9, go = "chase" },
				{ after = 9, go = "<chase|chaes>" },
				{ field = "<hp|hpp>", below = 1, go = "chase" },
				{ pressed = "<dash|dsh>", go = "chase" },
			},
		},
		chase = {
			<enter|entre> = function() end,
			steer = {
				<follow|folow> = "pig",
				speed = "<speed|speeed>",
			},
		},
		hunt = {
			-- Not "enemi".
			steer = { seek = "<enemy|enemi>", speed = 1 },
		},
	},
	view = {
		sprite = "<art/pig.png|art/Pig.png>",
		frame = { 16, 16 },
		<layer|layr> = 2,
		face = "<flip|flp>",
		animations = {
			walk = { 0, 1, fps = 8 },
			scared = { 2, 3, <fps|fsp> = 4 },
		},
	},
	on = { { message = "wail", run = wail } },
})

entity("stalker", {
	extends = "<ghost|ghots>",
})

collide("<ghost|gost>", "gate", { response = "pass" })
collide("stalker", "ghost:<roam|roma>", {
	response = "<separate|seperate>",
	<exit|exti> = function() end,
})

entity("game", {
	init = function()
		map.load({
			file = "<level.txt|levle.txt>",
			<tile_size|tilesize> = 8,
			legend = {
				["#"] = "<gate|gates>",
				G = {
					spawn = "<ghost|ghosts>",
					fields = { <hp|ph> = 1 },
				},
			},
		})
		spawn("<stalker|stlaker>")
		spawn("ghost", { <speed|sppeed> = 1 })
		spawn("ghost", {
			x = 1,
			<target|targt> = game,
		})
		world.send("ghost", "wail")
	end,
	view = {
		draw = function()
			draw.sprite("<art/pig.png|art/pig.pgn>", 0, 0)
			draw.sprite("art/pig.png", 0, 0, { <rotation|rotaton> = 1 })
			draw.text("Boo", 0, 0, { align = "<center|centre>" })
			draw.<circle|cirlce>(0, 0, 1)
		end,
	},
})
require("<empty|emtpy>")
"##;

/// What the game fails with, if `script` is its `scripts/ai/ghost.lua`.
fn failure(script: &str) -> Option<String> {
    let folder = Folder::new(&[
        ("scripts/main.lua", "require('ai.ghost')"),
        ("scripts/ai/ghost.lua", script),
        ("scripts/empty.lua", ""),
        ("assets/level.txt", "#G"),
    ]);
    folder.write("assets/art/pig.png", std::fs::read(repository().join("assets/pig.png")).unwrap());
    let mut play = Play::start(folder, snout::options());
    play.game.draw();
    play.game.error().map(|error| error.to_string())
}

#[test]
fn a_typo_gives_its_file_its_line_and_the_nearest_name() {
    let pieces: Vec<&str> = GHOST.split(['<', '>']).collect();
    let script = |typo: Option<usize>| -> String {
        let spell = |(index, piece): (usize, &&'static str)| {
            piece.split_once('|').map_or(*piece, |(right, wrong)| if Some(index) == typo { wrong } else { right })
        };
        pieces.iter().enumerate().map(spell).collect()
    };
    assert_eq!(failure(&script(None)), None);

    let mut faults = Vec::new();
    for (index, (right, wrong)) in
        pieces.iter().enumerate().filter_map(|(index, it)| Some((index, it.split_once('|')?)))
    {
        let line = 1 + pieces[..index].concat().matches('\n').count();
        let error = failure(&script(Some(index))).unwrap_or_default();
        let names = [format!("\"{wrong}\";"), format!("\"{right}\"")];
        let is_named = names.iter().all(|name| error.contains(name)) && !error.contains("expected");
        if !(error.starts_with(&format!("scripts/ai/ghost.lua:{line}: ")) && is_named) {
            faults.push(format!("{wrong} on line {line}: {error}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// Checks that a script fails on the line that ends in `--!`, with these words.
#[track_caller]
fn fails(script: &str, words: &str) {
    let line = 1 + script.lines().position(|line| line.ends_with("--!")).unwrap();
    let error = error_of(script).to_string();
    assert!(error.starts_with(&format!("scripts/main.lua:{line}: ")) && error.contains(words), "line {line}? {error}");
}

#[test]
fn a_name_that_is_near_nothing_gets_the_choices() {
    fails("entity('e', { move = 'teleport' }) --!", r#""free""#);
}

#[test]
fn a_wrong_value_is_blamed_on_its_own_line_among_keys_of_the_same_name() {
    fails(
        "entity('e', { on = {
             { after = 1, run = print },
             { after = -1, run = print }, --!
             { after = 1, run = print },
         } })",
        "0 or more",
    );
    fails(
        "entity('e', {
             states = { only = { view = { alpha = 1 } } },
             view = { alpha = 2 }, --!
         })",
        "from 0 to 1",
    );
    fails(
        "entity('e', { states = { only = { on = {
             { after = 1, run = print },
             { after = 1 }, --!
         } } } })",
        "something to do",
    );
}

#[test]
fn a_key_in_the_wrong_table_is_blamed_where_it_is_wrong() {
    fails(
        "entity('e', {
             model = { speed = 1 },
             speed = 2, --!
         })",
        r#"unknown key "speed""#,
    );
}

#[test]
fn a_table_built_beforehand_is_blamed_where_it_was_built() {
    fails(
        "local flee = { message = 'boo', go = 'scard' } --!
         entity('e', { states = { scared = {} },
             on = { flee } })",
        r#"did you mean "scared"?"#,
    );
}

#[test]
fn a_childs_mistake_is_the_childs_and_a_parents_the_parents() {
    let script = "entity('child', { extends = 'parent',
             view = { layer = 1 } })
         entity('parent', {
             view = { scale = 1 } })";
    fails(&script.replace("layer = 1 } })", "layr = 1 } }) --!"), r#""layer""#);
    fails(&script.replace("scale = 1 } })", "scal = 1 } }) --!"), r#""scale""#);
}

#[test]
fn common_slips_say_how_to_put_them_right() {
    let in_init = |code: &str| {
        format!("entity('game', {{ states = {{ only = {{}} }}, init = function(self)\n{code} --!\nend }})")
    };
    fails(&in_init("self.go('only')"), "colon");
    fails(&in_init("self.state = 'only'"), "self:go");
    fails(&in_init("self.score = 1"), "model");
    fails(&in_init("self.x = 0 / 0"), "finite");
    fails(&in_init("goto done"), "no goto");
    fails("entity('e', { on = { after = 1, run = print } }) --!", "braces");
    fails("entity('e', { states = { one = {}, two = {} } }) --!", "initial");
    fails("entity('e', { view = { color = 'red' } }) --!", "#rrggbb");
    fails("entity('e', {})\nentity('e', {}) --!", "already, at scripts/main.lua:1");
    fails("scent('s', { spread = 0.26 }) --!", "unstable");
    fails("map = {} --!", "API");
    fails("entity('a', { extends = 'b' }) entity('b', { extends = 'a' }) --!", "circle");
}

#[test]
fn a_failing_callback_names_its_entity_its_state_and_its_callers() {
    let error = error_of(
        "local function bite(self)
             return self.prey.x
         end
         entity('wolf', { model = { prey = none }, states = { hunt = { update = function(self)
             bite(self)
         end } } })
         entity('game', { init = function() spawn('wolf') end })",
    );
    let report = format!("{error:#}");
    assert!(report.starts_with("scripts/main.lua:2: "), "{report}");
    assert!(["wolf", "state hunt", "bite", "scripts/main.lua:5"].iter().all(|it| report.contains(it)), "{report}");
}
