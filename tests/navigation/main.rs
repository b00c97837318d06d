//! Finding the way: paths and sight against plain models, and steering round walls.

#[path = "../common/mod.rs"]
mod common;
mod paths;
mod sight;
mod steering;

use common::{Play, corpus, error_of};

const TILES: &str = "tile('wall', { solid = true }) tile('door', { solid = true }) tile('mud') tile('road')
    function lay(rows, wrap)
        map.load({ rows = rows, wrap = wrap, legend = { ['#'] = 'wall', ['+'] = 'door', ['~'] = 'mud', ['='] = 'road' } })
    end
    function scatter(cols, rows, wrap, density, tiles)
        map.load({ size = { cols, rows }, wrap = wrap })
        for _ = 1, cols * rows * density do
            map.set(math.random(0, cols - 1), math.random(0, rows - 1), tiles[math.random(#tiles)])
        end
    end
    function show(cells)
        local words = {}
        for _, cell in cells do table.insert(words, `{cell.col},{cell.row}`) end
        return table.concat(words, ' ')
    end\n";

#[track_caller]
fn refusal(play: &mut Play, code: &str) -> String {
    play.game.eval(code).unwrap_err().message.clone()
}
