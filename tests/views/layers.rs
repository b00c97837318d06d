//! What covers what.

use super::*;

/// The colour on top where entities overlap, each given as its view's keys and its `y`, in spawn order.
#[track_caller]
fn top(views: &[(&str, u32)], expected: &str) {
    let kind = |(index, (view, _)): (usize, &(&str, u32))| {
        format!("entity('e{index}', {{ size = {{ 20, 20 }}, view = {{ {view} }} }})")
    };
    let mut play = play(&views.iter().enumerate().rev().map(kind).collect::<String>());
    for (index, (_, y)) in views.iter().enumerate() {
        play.eval(&format!("spawn('e{index}', {{ y = {y} }})"));
    }
    shows(&mut play, expected);
}

#[test]
fn higher_layers_cover_lower_and_newer_entities_cover_older() {
    top(&[("color = '#f00'", 0), ("color = '#0f0'", 0)], "g");
    top(&[("color = '#f00', layer = 1", 0), ("color = '#0f0'", 0)], "r");
    top(&[("color = '#f00'", 0), ("color = '#0f0', layer = -0.5", 0)], "r");
    top(&[("draw = function() draw.pixel(0, 0) end", 0), ("color = '#0f0'", 0)], "g");
    top(&[("draw = function() draw.pixel(0, 0) end, layer = 1", 0), ("color = '#0f0'", 0)], "w");
}

#[test]
fn with_y_sort_the_lower_on_screen_covers_the_higher() {
    top(&[("color = '#f00', y_sort = true", 5), ("color = '#0f0', y_sort = true", 4)], "r");
    top(&[("color = '#f00', y_sort = true", 5), ("color = '#0f0', y_sort = true, layer = 1", 4)], "g");
}

#[test]
fn tiles_lie_under_the_entities_of_their_layer_and_the_game_over_all() {
    let mut play = play(
        "tile('floor', { view = { color = '#00f' } }) tile('roof', { view = { color = '#ff0', layer = 1 } })
         entity('e', { size = { 4, 2 }, view = { color = '#f00' } })
         entity('game', { view = { layer = -9, draw = function() draw.pixel(3, 0) end } })",
    );
    play.eval(
        "map.load({ rows = { 'ffrr' }, size = { 320, 180 }, tile_size = 1, legend = { f = 'floor', r = 'roof' } })",
    );
    play.eval("spawn('e', { x = 3, y = 1 })");
    shows(&mut play, "brywr. .rrrr.");
}
