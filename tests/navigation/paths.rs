use super::*;

#[test]
fn a_path_runs_from_the_first_step_to_the_goal() {
    let mut play = Play::new(TILES);
    play.eval("lay({ ' # ', '   ', '###', '   ' })");
    assert_eq!(play.eval("local path, cost = map.path(0, 0, 2, 0) return show(path), cost"), "0,1 1,1 2,1 2,0 4");
    assert_eq!(play.eval("select(2, map.path(0, 0, 2, 0, { diagonal = true }))"), "4");
    assert_eq!(play.eval("local path, cost = map.path(1, 1, 1, 1) return #path, cost"), "0 0");
    assert_eq!(play.eval("show(map.path(1, 2, 1, 3))"), "1,3");
    for ends in ["0, 0, 0, 3", "0, 0, 1, 0", "0, 0, 3, 0", "-1, 0, 0, 0"] {
        assert_eq!(play.eval(&format!("map.path({ends})")), "nil", "{ends}");
    }
    assert_eq!(play.eval("map.clear() return map.path(0, 0, 0, 0)"), "nil");
}

#[test]
fn a_path_goes_round_the_cells_and_entities_to_avoid_but_may_start_and_end_on_one() {
    let mut play = Play::new(&format!("{TILES} entity('unit', {{}})"));
    play.eval("lay({ '=~=', '   ' }) for col = 0, 2 do spawn('unit', { x = col * 8 + 4, y = 4 }) end");
    for avoid in ["world.all('unit')", "map.find('mud')", "{ { col = 1, row = 0 }, { col = -9, row = 0 } }"] {
        assert_eq!(play.eval(&format!("show(map.path(0, 0, 2, 0, {{ avoid = {avoid} }}))")), "0,1 1,1 2,1 2,0");
    }
    assert_eq!(play.eval("show(map.path(0, 0, 2, 0, { avoid = world.all('unit'), diagonal = true }))"), "1,1 2,0");
    assert_eq!(play.eval("map.set(1, 1, 'mud') return map.path(0, 0, 2, 0, { avoid = map.find('mud') })"), "nil");
}

#[test]
fn a_path_longer_than_one_batch_of_records_is_whole() {
    let mut play = Play::new(TILES);
    play.eval(
        "map.load({ size = { 40000, 1 } }) for col, cell in map.path(0, 0, 39999, 0) do assert(cell.col == col) end",
    );
    assert_eq!(play.eval("#map.path(0, 0, 39999, 0), #map.visible(0, 0, math.huge)"), "39999 40000");
}

#[test]
fn paths_cost_what_relaxing_every_cell_gives() {
    let found = Play::new(TILES).number(
        "local random, found = math.random, 0
        for round = 1, 60 do
            local cols, rows, wrap, diagonal = random(1, 40), random(1, 9), round % 3 == 0, round % 2 == 0
            scatter(cols, rows, wrap, random() * 0.9, { 'wall', 'wall', 'door', 'mud', 'road' })
            local costs = ({ {}, { mud = 3, road = 0.1 }, { door = 2.5, mud = math.huge } })[random(3)]
            local options = { diagonal = diagonal, costs = costs, through = if round % 5 == 0 then { 'door' } else {} }
            local function entry(col, row)
                local tile = map.get(col, row)
                if not wrap and (col < 0 or row < 0 or col >= cols or row >= rows) then return math.huge end
                return costs[tile] or if map.solid(col, row) and tile ~= options.through[1] then math.huge else 1
            end
            local function step(col, row, x, y)
                if x * y == 0 then return entry(col + x, row + y) end
                local is_open = diagonal and entry(col + x, row) + entry(col, row + y) < math.huge
                return if is_open then entry(col + x, row + y) * math.sqrt(2) else math.huge
            end
            local function key(col, row) return row % rows * cols + col % cols end
            local col, row = random(0, cols - 1), random(0, rows - 1)
            local least, queue = { [key(col, row)] = 0 }, { key(col, row) }
            for _, at in queue do for x = -1, 1 do for y = -1, 1 do
                local cost, to = least[at] + step(at % cols, at // cols, x, y), key(at % cols + x, at // cols + y)
                if cost < (least[to] or math.huge) - 1e-9 then least[to] = cost table.insert(queue, to) end
            end end end
            for goal = 0, cols * rows - 1, 3 do
                local path, cost = map.path(col, row, goal % cols, goal // cols, options)
                assert(not path == not least[goal] and math.abs((cost or 0) - (least[goal] or 0)) < 1e-6, round)
                local at, walked = { col = col, row = row }, 0
                for _, cell in path or {} do
                    local cheapest = math.huge
                    for x = -1, 1 do for y = -1, 1 do
                        local leads_there = key(at.col + x, at.row + y) == cell.row * cols + cell.col
                        if leads_there then cheapest = math.min(cheapest, step(at.col, at.row, x, y)) end
                    end end
                    at, walked = cell, walked + cheapest
                end
                assert(not path or key(at.col, at.row) == goal and math.abs(walked - cost) < 1e-6, round)
                found += if path then 1 else 0
            end
        end
        return found",
    );
    assert!(found > 800.0, "{found}");
}

#[test]
fn wrong_options_are_named() {
    let mut play = Play::new(TILES);
    for (options, expected) in [
        ("{ diagonals = true }", "did you mean \"diagonal\""),
        ("{ costs = { mudd = 2 } }", "did you mean \"mud\""),
        ("{ costs = { mud = 0 } }", "costs.mud: expected a cost from 0.01"),
        ("{ costs = { mud = 0 / 0 } }", "expected a cost"),
        ("{ avoid = { { col = 1 } } }", "avoid[1]: expected an entity, or a cell"),
        ("{ through = 'door' }", "expected a table"),
    ] {
        let message = refusal(&mut play, &format!("map.path(0, 0, 1, 1, {options})"));
        assert!(message.contains(expected), "{message}");
    }
    assert!(refusal(&mut play, "map.path(0, 0, 1.5, 1)").contains("argument 3 of"));
}

#[test]
#[ignore = "needs the files in SNOUT_CORPUS"]
fn paths_and_distance_scents_have_the_optimal_lengths_of_the_moving_ai_corpus() {
    let folder = corpus("movingai");
    for name in ["maze-32-32-2", "random-64-64-20", "room-32-32-4"] {
        let read = |file: String| std::fs::read_to_string(folder.join(file)).unwrap();
        let rows: Vec<String> = read(format!("{name}.map")).lines().skip(4).map(|row| format!("{row:?}")).collect();
        let mut play = Play::new(&format!(
            "tile('wall', {{ solid = true }}) scent('s', {{ model = 'distance', diagonal = true }})
            entity('goal', {{ emits = {{ s = 1000 }} }})
            entity('game', {{ init = function()
                map.load({{ rows = {{ {} }}, tile_size = 1, legend = {{ ['.'] = ' ', ['@'] = 'wall', T = 'wall' }} }})
                spawn('goal')
            end }})",
            rows.join(",")
        ));
        let scenarios = read(format!("{name}-random-1.scen"));
        assert!(scenarios.lines().count() > 300);
        for line in scenarios.lines().skip(1) {
            let [.., x, y, goal_x, goal_y, optimal] = line.split('\t').collect::<Vec<_>>()[..] else {
                panic!("{line}")
            };
            let optimal: f64 = optimal.parse().unwrap();
            let cost =
                play.number(&format!("select(2, map.path({x}, {y}, {goal_x}, {goal_y}, {{ diagonal = true }}))"));
            assert!((cost - optimal).abs() < 1e-6, "{cost} for {line}");
            play.eval(&format!("local goal = world.first('goal') goal.x, goal.y = {goal_x}, {goal_y}"));
            let length = 1000.0 - play.number(&format!("world.smell('s', {x}, {y})"));
            assert!((length - optimal).abs() < 1e-3, "{length} for {line}");
        }
    }
}
