//! Crowds are handled in bulk, and fields by a short cut. Each must give what the plain way does.

mod common;

use common::{Folder, Play};
use image::{Rgba, RgbaImage};
use snout_script::Options;

/// Two frames of these sides, with holes, and with translucent pixels if it is `misty`.
fn blotches(width: u32, height: u32, misty: bool, rng: &mut fastrand::Rng) -> RgbaImage {
    let alphas = [0, 255, 255, 255, if misty { 128 } else { 255 }];
    RgbaImage::from_fn(2 * width, height, |_, _| Rgba([rng.u8(..), rng.u8(..), rng.u8(..), alphas[rng.usize(..5)]]))
}

#[test]
fn leaving_out_hidden_sprites_changes_no_pixel() {
    const SCRIPT: &str = "
        local FRAMES = { small = { 9, 7 }, misty = { 16, 16 }, wide = { 41, 19 } }
        for name, frame in FRAMES do
            for _, suffix in { '', '_posed' } do
                -- A `draw` makes each entity a run of its own, in which nothing is hidden.
                local draw = if args.alone == 'true' then function() end else nil
                entity(name .. suffix, { view = { sprite = name .. '.png', frame = frame, origin = { 3, 2 }, draw = draw } })
            end
        end
        entity('game', { init = function()
            map.load({ size = args.wrap == 'true' and { 11, 6 } or { 30, 20 }, wrap = args.wrap == 'true' })
            camera.move(77.3, 60.6)
            for _ = 1, 4000 do
                local name, posed = ({ 'small', 'small', 'misty', 'wide' })[math.random(4)], math.random() < 0.5
                local e = spawn(name .. (posed and '_posed' or ''), { x = math.random() * 200 - 20, y = math.random() * 140 - 20 })
                if posed then
                    local view = e.view
                    view.frame, view.flip_x, view.flip_y = math.random(0, 1), math.random() < 0.5, math.random() < 0.5
                    view.alpha, view.tint = math.random() < 0.2 and 0.5 or 1, math.random() < 0.2 and '#f80' or '#fff'
                    view.rotation = math.random() < 0.05 and 1 or 0
                end
            end
        end })";
    for (seed, wrap) in [(1, false), (2, true), (3, false), (4, true)] {
        let picture = |alone: bool| {
            let manifest = "[window]\nwidth = 101\nheight = 67";
            let folder = Folder::new(&[("scripts/main.lua", SCRIPT), ("pack.toml", manifest), ("assets/keep", "")]);
            let rng = &mut fastrand::Rng::with_seed(seed);
            for (name, width, height) in [("small", 9, 7), ("misty", 16, 16), ("wide", 41, 19)] {
                let path = folder.path().join(format!("assets/{name}.png"));
                blotches(width, height, name == "misty", rng).save(path).unwrap();
            }
            let args = vec![("alone".to_owned(), alone.to_string()), ("wrap".to_owned(), wrap.to_string())];
            let mut play = Play::start(folder, Options { seed, args, ..Options::default() }).checked();
            play.ticks(1).game.draw();
            play.checked().game.canvas().bytes().to_vec()
        };
        assert!(picture(false) == picture(true), "seed {seed}");
    }
}

/// Tiles of an awkward size, a tenth of them walls, and `scatter(kind, count, speed)`.
const FIELD: &str = "
    tile('wall', { solid = true })
    function lay_out(wrap)
        map.load({ size = { 49, 41 }, tile_size = 7, wrap = wrap })
        for _ = 1, 200 do map.set(math.random(0, 48), math.random(0, 40), 'wall') end
    end
    function scatter(kind, count, speed)
        for _ = 1, count do
            local col, row
            repeat col, row = math.random(0, 48), math.random(0, 40) until not map.solid(col, row)
            local x, y = map.center(col, row)
            spawn(kind, { x = x, y = y, vx = (math.random() - 0.5) * 2 * speed, vy = (math.random() - 0.5) * 2 * speed })
        end
    end";

#[test]
fn a_crowd_smells_and_steers_as_each_of_it_would_alone() {
    let by_rules = "idle = { on = { { smell = 's', above = 'keen', go = 'hunt' } } },
        hunt = { steer = { follow = 's', speed = 'speed' }, on = { { after = 0.3, go = 'shy' } } },
        shy = { steer = { flee = 's', speed = 30 }, on = { { after = 0.2, go = 'idle' } } }";
    let by_hand = "idle = { on = { { when = function(self) return self:smell('s') > self.keen end, go = 'hunt' } } },
        hunt = { update = function(self) self:follow('s', self.speed) end, on = { { after = 0.3, go = 'shy' } } },
        shy = { update = function(self) self:flee('s', 30) end, on = { { after = 0.2, go = 'idle' } } }";
    for wrap in [false, true] {
        let [rules, hand] = [by_rules, by_hand].map(|states| {
            let mut play = Play::new(&format!(
                "{FIELD} scent('s')
                entity('prey', {{ size = {{ 3, 3 }}, emits = {{ s = 1 }} }})
                entity('dog', {{
                    size = {{ 3, 3 }}, model = {{ speed = 0, keen = 0 }}, initial = 'idle', states = {{ {states} }},
                    init = function(self) self.speed, self.keen = math.random(20, 90), math.random() / 10 end,
                }})"
            ));
            play.eval(&format!("lay_out({wrap}) scatter('prey', 12, 30) scatter('dog', 700, 40)"));
            play.ticks(90).eval("local all = {} for i, e in world.all('dog') do all[i] = `{e.state} {e.x} {e.y}` end return table.concat(all, ',')")
        });
        assert!(rules == hand, "wrap {wrap}");
        assert!(["idle", "hunt", "shy"].iter().all(|state| rules.contains(state)));
    }
}

#[test]
fn every_pair_that_overlaps_is_reported_once() {
    for (wrap, seeker) in [(false, 3), (true, 3), (false, 6), (false, 300)] {
        let mut play = Play::new(&format!(
            "{FIELD}
            entity('ant', {{ size = {{ 2, 2 }} }})
            entity('eater', {{ size = {{ {seeker}, 3 }}, move = '{}' }})
            collide('*', 'wall', {{ response = 'bounce' }})
            told = {{}}
            local function tell(eater, ant) told[`{{eater}} {{ant}}`] = (told[`{{eater}} {{ant}}`] or 0) + 1 end
            collide('eater', 'ant', {{ enter = tell, stay = tell }})
            local function apart(a, b, lap) return {wrap} and math.abs((a - b + lap / 2) % lap - lap / 2) or math.abs(a - b) end
            function check()
                local overlaps, ants = 0, world.all('ant')
                for _, eater in world.all('eater') do
                    for _, ant in ants do
                        if apart(eater.x, ant.x, 343) < {seeker} / 2 + 0.99 and apart(eater.y, ant.y, 287) < 2.49 then
                            assert(told[`{{eater}} {{ant}}`] == 1, `{{eater}} and {{ant}}`)
                            overlaps += 1
                        end
                    end
                end
                told = {{}}
                for _ = 1, 40 do ants[math.random(#ants)]:despawn() end
                scatter('ant', 40, 100)
                return overlaps
            end",
            if seeker > 7 { "through" } else { "free" }
        ));
        play.eval(&format!("lay_out({wrap}) scatter('ant', 1100, 100) scatter('eater', {}, 200)", 900 / seeker));
        let overlaps: f64 = (0..8).map(|_| play.ticks(1).number("check()")).sum();
        assert!(overlaps > 100.0, "{overlaps}");
    }
}

#[test]
fn walls_that_come_and_go_stop_a_drifting_crowd() {
    let mut play = Play::new(&format!(
        "{FIELD} entity('ball', {{ size = {{ 2, 2 }} }}) collide('ball', 'wall', {{ response = 'bounce' }})"
    ));
    play.eval("lay_out(true) scatter('ball', 600, 150)");
    for _ in 0..10 {
        play.ticks(12).eval(
            "for _, ball in world.all('ball') do assert(not map.solid(map.cell(ball.x, ball.y)), tostring(ball)) end
            for _ = 1, 60 do
                local col, row = math.random(0, 48), math.random(0, 40)
                local x, y = map.center(col, row)
                if not world.nearest('ball', x, y, 7) then map.set(col, row, not map.solid(col, row) and 'wall' or nil) end
            end",
        );
    }
}

#[test]
fn native_code_reads_and_writes_fields_as_the_metamethods_do() {
    let mut play =
        Play::new("entity('e', { model = { it = 0 }, initial = 'a', states = { a = {} } }) entity('plain', {})");
    // A key that isn't a constant goes through the metamethods.
    play.eval(
        "local e, other, key = spawn('e'), spawn('plain'), ('it,'):sub(1, 2)
        local values = { 1.5, true, false, other, 'text', {}, print, other.view, vector.create(1, 2, 3), 0 }
        for index = 1, #values + 1 do
            for _, before in values do
                e[key] = before
                e.it = values[index]
                assert(rawequal(e[key], values[index]) and rawequal(e.it, values[index]), tostring(values[index]))
            end
        end
        e.it = none
        assert(e.it == nil and e.kind == 'e' and e.state == 'a' and other.state == nil and e.gravity == 0)
        assert(e.alive == true and e.on_ground == false and e.view ~= other.view and e.go == other.go)",
    );
}

#[test]
fn a_number_is_checked_however_it_is_reached() {
    let mut play = Play::new(
        "entity('e', { model = { hp = 1, pace = 1 }, steer = { wander = true, speed = 'pace' } })
        entity('other', { model = { age = 5 } })
        a, b = nil, nil
        function hp(e) return e.hp end
        function set(e, hp, pace, x) e.hp, e.pace, e.x = hp, pace, x end",
    );
    play.eval("a, b = spawn('e'), spawn('other') set(a, 2, 3, 4)");
    assert_eq!(play.eval("hp(a), a.pace, a.x, hp({ hp = 7 })"), "2 3 4 7");
    assert_eq!(play.eval("set(a, 'low', 3, 4) local low = hp(a) set(a, 6, 3, 4) return low, hp(a)"), "low 6");
    assert_eq!(play.eval("coroutine.wrap(function() set(a, 8, 3, 4) return hp(a), hp(a) end)()"), "8 8");
    let mut refusal = |code: &str| play.game.eval(code).unwrap_err().message.clone();
    assert!(refusal("set(a, 1, 0 / 0, 4)").contains("\"pace\" must be a finite number"));
    assert!(refusal("set(a, 1, 1, 1 / 0)").contains("\"x\" must be a finite number"));
    assert!(refusal("hp(b)").contains("unknown field \"hp\""));
    assert!(refusal("hp(a.view)").contains("\"hp\""));
    play.eval("a:despawn()");
    play.ticks(1).eval("spawn('e')");
    assert!(play.game.eval("hp(a)").unwrap_err().message.contains("despawned"));
}
