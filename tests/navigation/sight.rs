use super::*;

#[test]
fn sight_is_symmetric_and_is_what_a_ray_between_centres_gives() {
    let seen = Play::new(TILES).number(
        "local random, seen = math.random, 0
        for round = 1, 24 do
            local cols, rows, wrap = random(1, 14), random(1, 12), round % 4 == 0
            local radius, options = ({ 2.5, 5, math.huge })[round % 3 + 1], { through = { 'door' } }
            scatter(cols, rows, wrap, random() * 0.5, { 'wall', 'wall', 'wall', 'door' })
            local sees = {}
            for eye = 0, cols * rows - 1 do
                if map.get(eye % cols, eye // cols) == 'wall' then continue end
                local before = -1
                sees[eye] = {}
                for _, cell in map.visible(eye % cols, eye // cols, radius, options) do
                    assert(cell.row * cols + cell.col > before, 'row by row, and once each')
                    before = cell.row * cols + cell.col
                    sees[eye][before] = true
                end
            end
            for eye, view in sees do for other in sees do
                local expected, laps = nil, if wrap then 1 else 0
                for across = -laps, laps do for down = -laps, laps do
                    local x, y = other % cols - eye % cols + across * cols, other // cols - eye // cols + down * rows
                    if x * x + y * y <= radius * radius and (not wrap or math.abs(x) <= cols / 2 and math.abs(y) <= rows / 2) then
                        local from_x, from_y = map.center(eye % cols, eye // cols)
                        expected = expected or not world.raycast(from_x, from_y, from_x + 8 * x, from_y + 8 * y, nil, options) or nil
                    end
                end end
                assert(view[other] == sees[other][eye] and view[other] == expected, `round {round}: {eye} and {other} of {cols}`)
                seen += if expected then 1 else 0
            end end
        end
        return seen",
    );
    assert!(seen > 10_000.0, "{seen}");
}

#[test]
fn all_the_walls_of_a_room_are_in_sight_and_nothing_behind_them() {
    let mut play = Play::new(TILES);
    play.eval("lay({ '###########', '###########', '##       ##', '##       ##', '##       ##', '###########', '###########' })");
    play.eval(
        "for col = 2, 8 do for row = 2, 4 do assert(#map.visible(col, row, 20) == 9 * 5, `{col}, {row}`) end end",
    );
}

#[test]
fn sight_has_a_radius_and_ends_with_the_map() {
    let mut play = Play::new(TILES);
    play.eval("lay({ '  +  #  ' })");
    assert_eq!(play.eval("show(map.visible(0, 0, 9))"), "0,0 1,0 2,0");
    assert_eq!(play.eval("#map.visible(0, 0, 9, { through = { 'door' } }), #map.visible(0, 0, 0)"), "6 1");
    assert_eq!(play.eval("#map.visible(2, 0, 1.9), #map.visible(-1, 0, 9)"), "3 0");
    assert!(refusal(&mut play, "map.visible(0, 0, -1)").contains("0 or more"));
}
