//! Text maps, the `map` table, and `world`'s queries, which are compared with brute force.

mod common;

use common::{Folder, Play};

const WORLD: &str = r##"
    e = nil
    tile("wall", { solid = true }) tile("pen") tile("spring", { emits = { way = 10 } })
    scent("way", { model = "distance" }) scent("steps", { model = "trail", decay = 0 })
    entity("ghost", { model = { hp = 3, bag = none }, size = { 4, 4 }, emits = { steps = 7 } })
    entity("pet", { persistent = true })
    legend = { ["#"] = "wall", s = "spring", g = "ghost", G = { tile = "pen", spawn = "ghost", fields = { hp = 1, vx = 2, bag = {} } } }
    function picture()
        local cols, rows = map.size()
        local text = `{cols}x{rows}`
        for row = 0, rows - 1 do
            text ..= " "
            for col = 0, cols - 1 do text ..= (map.get(col, row) or "."):sub(1, 1) end
        end
        return text
    end
"##;

#[track_caller]
fn loaded(options: &str) -> Play {
    let mut play = Play::new(WORLD);
    play.eval(&format!("map.load({{ legend = legend, {options} }})"));
    play
}

fn from_file(text: &str) -> Play {
    Play::start(Folder::new(&[("scripts/main.lua", WORLD), ("assets/level.txt", text)]), snout::options()).checked()
}

mod loading {
    use super::*;

    #[test]
    fn short_rows_are_padded_and_blank_lines_at_the_end_ignored() {
        assert_eq!(loaded("rows = { '###', '#', '', ' s', '', '' }").eval("picture()"), "3x4 www w.. ... .s.");
        assert_eq!(loaded("size = { 2, 3 }").eval("picture()"), "2x3 .. .. ..");
        assert_eq!(loaded("rows = { '#' }, size = { 3, 2 }").eval("picture()"), "3x2 w.. ...");
    }

    #[test]
    fn a_file_gives_the_same_map_however_it_was_saved() {
        for text in ["\n###\n# s", "\n###\n# s\n\n\n", "\u{feff}\r\n###\r\n# s\r\n", "  \n###  \n# s\t\n \n"] {
            let picture = from_file(text).eval("map.load({ file = 'level.txt', legend = legend }) return picture()");
            assert_eq!(picture, "3x3 ... www w.s", "{text:?}");
        }
    }

    #[test]
    fn a_cell_is_a_character_and_not_a_byte() {
        let load =
            "map.load({ rows = { '█é█', '🐷 █' }, legend = { ['█'] = 'wall', ['é'] = 'pen', ['🐷'] = 'spring' } })";
        assert_eq!(Play::new(WORLD).eval(&format!("{load} return picture()")), "3x2 wpw s.w");
    }

    #[test]
    fn an_unknown_character_is_blamed_on_its_line_of_the_map() {
        let error = from_file("###\n#?#").game.eval("map.load({ file = 'level.txt', legend = legend })").unwrap_err();
        assert!(error.to_string().starts_with("assets/level.txt:2: unknown map character \"?\""), "{error}");
    }

    #[test]
    fn the_legend_spawns_row_by_row_in_the_middle_of_cells() {
        let mut play = loaded("rows = { ' gG', 'G' }, tile_size = 10");
        play.eval("for _, e in world.all('ghost') do print(e.x, e.y, e.hp, e.vx) end");
        assert_eq!(play.printed(), ["15 5 3 0", "25 5 1 2", "5 15 1 2"]);
        assert_eq!(play.eval("picture()"), "3x2 ..p p..");
        assert_eq!(play.eval("world.all('ghost')[2].bag == world.all('ghost')[3].bag"), "false");
    }

    #[test]
    fn loading_despawns_then_spawns_on_the_whole_map_then_tells_the_game() {
        let mut play = Play::new(
            "tile('wall') entity('e', { init = function() print('init', map.count('wall')) end,
                 on_despawn = function() print('gone') end })
             entity('game', { on = { { message = 'map_loaded', run = function() print('loaded', world.count('e')) end } },
                 init = function() spawn('e') map.load({ rows = { 'e##' }, legend = { e = 'e', ['#'] = 'wall' } }) end })",
        );
        assert_eq!(play.printed(), ["init 0", "gone", "init 2", "loaded 1"]);
    }

    #[test]
    fn loading_or_clearing_keeps_only_the_game_and_the_persistent() {
        for (change, size) in [("map.load({ size = { 2, 1 } })", "2 1"), ("map.clear()", "0 0")] {
            let mut play = loaded("rows = { 'g' }");
            assert_eq!(play.ticks(1).eval("e = spawn('pet', { x = 3 }) return world.smell('steps', 4, 4)"), "7");
            play.eval(change);
            assert_eq!(play.eval("world.count('*'), e.x, game.alive, world.smell('steps', 4, 4)"), "1 3 true 0");
            assert_eq!(play.ticks(1).eval("map.size()"), size);
        }
    }

    #[test]
    fn a_load_that_fails_changes_nothing() {
        let mut play = loaded("rows = { '#g' }");
        play.game.eval("map.load({ rows = { 'gg?' }, legend = legend })").unwrap_err();
        assert_eq!(play.eval("picture(), world.count('ghost')"), "2x1 w. 1");
    }

    #[test]
    fn a_pair_handler_can_load_the_next_level() {
        let mut play = Play::new(
            "tile('exit') entity('pig', { size = { 20, 20 } })
             local function load(rows) map.load({ rows = rows, legend = { x = 'exit', p = 'pig' } }) end
             collide('pig', 'exit', function() print('next') load({ 'p' }) end)
             entity('game', { init = function() load({ 'xxx', 'xpx' }) end })",
        );
        assert_eq!(play.ticks(3).printed(), ["next"]);
        assert_eq!(play.eval("world.count('pig'), map.size()"), "1 1 1");
    }
}

mod cells {
    use super::*;

    #[test]
    fn cells_count_from_zero_and_own_their_top_left_edge() {
        let mut play = loaded("size = { 4, 4 }, tile_size = 10");
        for (point, cell) in [("0, 9.99", "0 0"), ("10, 35", "1 3"), ("-0.01, 400", "-1 40")] {
            assert_eq!(play.eval(&format!("map.cell({point})")), cell);
        }
        assert_eq!(play.eval("map.center(0, 2)"), "5 25");
        assert_eq!(loaded("size = { 4, 4 }").eval("map.center(0, 2)"), "4 20");
    }

    #[test]
    fn nil_or_a_space_is_empty_floor() {
        let mut play = loaded("rows = { '###' }");
        play.eval("map.set(0, 0, nil) map.set(1, 0, ' ') map.set(2, 0, 'pen')");
        assert_eq!(play.eval("picture(), map.count('wall'), map.solid(2, 0)"), "3x1 ..p 0 false");
    }

    #[test]
    fn outside_is_open_and_scentless_unless_the_map_wraps() {
        let facts = "map.get(-1, 0), map.solid(5, 1), world.smell('way', 28, 4)";
        let mut play = loaded("rows = { 's #' }");
        assert_eq!(play.ticks(1).eval(facts), "nil false 0");
        assert!(play.game.eval("map.set(3, 0, 'wall')").unwrap_err().message.contains("outside"));
        assert_eq!(Play::new(WORLD).ticks(1).eval(facts), "nil false 0");
        assert_eq!(loaded("rows = { 's #' }, wrap = true").ticks(1).eval(facts), "wall true 10");
    }

    #[test]
    fn a_wall_on_the_edge_stops_nothing_that_passes_outside_it() {
        let mut play = loaded("rows = { '     ', '    #' }");
        play.eval("e = spawn('ghost', { x = 4, y = 4, vx = 2400, vy = 2400 })");
        assert_eq!(play.eval("world.raycast(4, 4, 44, 44)"), "nil");
        assert_eq!(play.ticks(1).eval("e.x, e.y"), "44 44");
    }

    #[test]
    fn count_and_find_agree_with_get_through_many_edits() {
        let mut play = loaded("size = { 13, 7 }");
        play.eval(
            "for _ = 1, 300 do
                 map.set(math.random(0, 12), math.random(0, 6), ({ 'wall', 'pen' })[math.random(3)])
                 local found, count = map.find('wall'), 0
                 for row = 0, 6 do for col = 0, 12 do
                     assert(map.solid(col, row) == (map.get(col, row) == 'wall'))
                     if map.solid(col, row) then
                         count += 1
                         assert(found[count].col == col and found[count].row == row and found[count].name == 'wall')
                     end
                 end end
                 assert(count == #found and count == map.count('wall'))
             end",
        );
        assert!(play.number("map.count('wall')") > 10.0);
    }

    #[test]
    fn an_edit_changes_movement_and_scent_from_the_next_tick() {
        let mut play = loaded("rows = { 's # ', '  #g' }");
        play.eval("e = world.first('ghost') e.vx = -600");
        assert_eq!(play.ticks(1).eval("e.x, e:smell('way')"), "26 0");
        play.eval("map.set(2, 1, nil) e.vx = -600");
        assert_eq!(play.ticks(1).eval("e.x, e:smell('way'), world.smell('way', 20, 4)"), "16 7 0");
    }

    #[test]
    fn the_gradient_points_uphill_with_length_one() {
        let mut play = loaded("rows = { 's  #  ', '   #' }");
        let side = -(0.5f64.sqrt());
        for (point, expected) in [
            ("20, 4", [-1.0, 0.0]),
            ("12, 12", [side; 2]),
            ("4, 4", [0.0; 2]),
            ("36, 4", [0.0; 2]),
            ("-9, 4", [0.0; 2]),
        ] {
            for (axis, expected) in expected.into_iter().enumerate() {
                let actual = play.ticks(1).number(&format!("(select({axis} + 1, world.gradient('way', {point})))"));
                assert!((actual - expected).abs() < 1e-9, "{point}: {actual}");
            }
        }
    }
}

mod queries {
    use super::*;

    /// A crowd that moves, teleports, changes state, dies and is born, with `check` run among the changes.
    /// `matching` is the brute-force answer to a selector.
    fn hold_in_a_crowd(check: &str) {
        for (wrap, population) in [(false, 12), (false, 200), (true, 12), (true, 200)] {
            let mut play = Play::new(&format!(
                "local WRAP, POPULATION, WIDTH, HEIGHT = {wrap}, {population}, 320, 240
                 local random, crowd = math.random, {{}}
                 hits = 0
                 tile('wall', {{ solid = true }})
                 entity('ant', {{ tags = {{ 'bug' }}, size = {{ 6, 4 }}, move = 'through', initial = 'idle',
                     states = {{ idle = {{}}, busy = {{}} }} }})
                 entity('queen', {{ extends = 'ant', size = {{ 30, 20 }} }})
                 entity('bee', {{ extends = 'ant', size = {{ 3, 3 }} }})
                 local HALVES = {{ ant = {{ 3, 2 }}, queen = {{ 15, 10 }}, bee = {{ 1.5, 1.5 }} }}
                 local SELECTORS = {{
                     ['*'] = function() return true end,
                     ['bug:busy'] = function(e) return e.state == 'busy' end,
                     queen = function(e) return e.kind == 'queen' end,
                     ['bee:idle'] = function(e) return e.kind == 'bee' and e.state == 'idle' end,
                 }}
                 local function point() return random() * WIDTH, random() * HEIGHT end
                 local function distance(e, x, y)
                     local dx, dy = math.abs(e.x - x), math.abs(e.y - y)
                     if WRAP then dx, dy = math.min(dx, WIDTH - dx), math.min(dy, HEIGHT - dy) end
                     return math.sqrt(dx * dx + dy * dy)
                 end
                 local function same(a, b)
                     assert(#a == #b, `{{#a}} found, not {{#b}}`)
                     for index, e in a do assert(e == b[index]) end
                 end
                 local function filter(list, keep)
                     local kept = {{}}
                     for _, e in list do if keep(e) then table.insert(kept, e) end end
                     return kept
                 end
                 local function add()
                     local x, y = point()
                     local kind = ({{ 'ant', 'ant', 'bee', 'queen' }})[random(4)]
                     table.insert(crowd, spawn(kind, {{ x = x, y = y, vx = random(-200, 200), vy = random(-200, 200) }}))
                 end
                 entity('game', {{
                     init = function()
                         map.load({{ size = {{ 40, 30 }}, wrap = WRAP }})
                         for _ = 1, 25 do map.set(random(0, 39), random(0, 29), 'wall') end
                         for _ = 1, POPULATION do add() end
                     end,
                     update = function()
                         for _ = 1, 8 do
                             table.remove(crowd, random(#crowd)):despawn()
                             add()
                             local moved = crowd[random(#crowd)]
                             moved.x, moved.y = point()
                             crowd[random(#crowd)]:go(random(2) == 1 and 'idle' or 'busy')
                             for selector, matches in SELECTORS do
                                 local matching, x, y = filter(crowd, matches), point()
                                 {check}
                             end
                         end
                     end,
                 }})"
            ));
            assert!(play.ticks(8).number("hits") > 10.0, "the check hardly found anything");
        }
    }

    #[test]
    fn all_first_and_count_go_by_spawn_order() {
        hold_in_a_crowd(
            "same(world.all(selector), matching)
             same(filter(crowd, function(e) return e:is(selector) end), matching)
             assert(world.first(selector) == matching[1] and world.count(selector) == #matching)
             hits += #matching",
        );
    }

    #[test]
    fn near_gives_the_centres_within_a_radius() {
        hold_in_a_crowd(
            "local radius = random() ^ 2 * 300
             local expected = filter(matching, function(e) return distance(e, x, y) <= radius end)
             same(world.near(selector, x, y, radius), expected)
             hits += #expected",
        );
    }

    #[test]
    fn nearest_gives_the_closest_centre_and_its_distance() {
        hold_in_a_crowd(
            "local radius = if random(2) == 1 then random() * 80 else nil
             local best, least = nil, radius or math.huge
             for _, e in matching do
                 if distance(e, x, y) < least then best, least = e, distance(e, x, y) end
             end
             local found, how_far = world.nearest(selector, x, y, radius)
             assert(found == best and (not best or math.abs(how_far - least) < 1e-9))
             hits += best and 1 or 0",
        );
    }

    #[test]
    fn raycast_stops_at_the_first_wall_or_box() {
        hold_in_a_crowd(
            "local dx, dy = (random() - 0.5) * 300, (random() - 0.5) * 300
             local best, soonest = nil, 1
             local function try(what, cx, cy, hx, hy)
                 local laps = WRAP and 1 or 0
                 for i = -laps, laps do for j = -laps, laps do
                     local tx, ty = (cx + i * WIDTH - x) / dx, (cy + j * HEIGHT - y) / dy
                     local rx, ry = math.abs(hx / dx), math.abs(hy / dy)
                     local enter = math.max(tx - rx, ty - ry)
                     if enter >= 0 and enter < math.min(tx + rx, ty + ry, soonest) then best, soonest = what, enter end
                 end end
             end
             for _, wall in map.find('wall') do try(`{wall.col},{wall.row}`, wall.col * 8 + 4, wall.row * 8 + 4, 4, 4) end
             for _, e in matching do try(e, e.x, e.y, unpack(HALVES[e.kind])) end
             local hit = world.raycast(x, y, x + dx, y + dy, selector)
             local found = hit and (hit.entity or `{hit.tile.col},{hit.tile.row}`)
             assert(found == best, `{found}, not {best}, from {x}, {y} by {dx}, {dy}`)
             assert(not hit or math.abs(hit.distance - soonest * math.sqrt(dx * dx + dy * dy)) < 1e-6)
             hits += best and 1 or 0",
        );
    }

    #[test]
    fn a_hit_has_its_point_and_normal() {
        let mut play = loaded("rows = { 'g g #' }");
        let hit = |play: &mut Play, ray: &str| {
            let parts = "h.x, h.y, h.nx, h.ny, h.distance, h.entity and h.entity.x, h.tile and h.tile.name";
            play.eval(&format!("local h = world.raycast({ray}) if h then return {parts} end"))
        };
        assert_eq!(hit(&mut play, "4, 4, 99, 4"), "32 4 -1 0 28 nil wall");
        assert_eq!(hit(&mut play, "4, 4, 99, 4, 'ghost'"), "18 4 -1 0 14 20 nil");
        assert_eq!(hit(&mut play, "36, 50, 36, -50"), "36 8 0 1 42 nil wall");
        assert_eq!(hit(&mut play, "4, 4, 31, 4"), "");
        assert_eq!(hit(&mut play, "4, 4, 4, 4, 'ghost'"), "");
    }

    #[test]
    fn near_includes_its_edge_and_nearest_prefers_the_older_of_equals() {
        let mut play = loaded("rows = { 'g g' }");
        assert_eq!(play.eval("#world.near('ghost', 12, 4, 8), #world.near('ghost', 12, 4, 7.9)"), "2 0");
        assert_eq!(play.eval("world.nearest('ghost', 12, 4).x, (world.nearest('pet', 12, 4))"), "4 nil");
    }
}

#[test]
fn a_room_can_remember_an_entity_by_its_map_id() {
    let main = "opened = {}
        entity('chest', { init = function(self) if opened[self:map_id()] then self:despawn() end end })
        entity('key', { persistent = true })
        function visit(options) options.legend = { c = 'chest', k = 'key' } map.load(options) end";
    let folder = Folder::new(&[("scripts/main.lua", main), ("assets/rooms/a.txt", "c\n ck")]);
    let mut play = Play::start(folder, snout::options()).checked();
    play.eval("visit({ file = 'rooms/a.txt' }) opened[world.first('chest'):map_id()] = true");
    let in_first_room = play.game.snapshot().unwrap();
    play.eval("visit({ rows = { 'c' }, name = 'hall' })");
    let ids = "world.first('chest'):map_id(), world.first('key'):map_id(), game:map_id()";
    assert_eq!(play.ticks(1).eval(ids), "hall:0,0 rooms/a.txt:2,1 nil");
    play.eval("visit({ file = 'rooms/a.txt' })");
    assert_eq!(play.eval(ids), "rooms/a.txt:1,1 rooms/a.txt:2,1 nil");
    play.game.restore(&in_first_room).unwrap();
    assert_eq!(play.eval(ids), "rooms/a.txt:0,0 rooms/a.txt:2,1 nil");
    let mut id_in = |rows: &str| play.eval(&format!("visit({{ rows = {rows} }}) return world.first('chest'):map_id()"));
    let [first, second, again] = ["{ 'c' }", "{ 'c', ' c' }", "{ 'c' }"].map(&mut id_in);
    assert!(first == again && first != second);
}
