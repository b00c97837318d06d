//! Scent against plain references, and the behaviour that it is there for.

mod common;

use std::num::NonZeroUsize;

use common::{Folder, Play};
use fastrand::Rng;
use snout_script::Options;
use snout_sim::map::Map;
use snout_sim::{DVec2, ScentId, Vectors, Workers};

fn values(play: &Play) -> Vec<f32> {
    play.game.world().scents.field(ScentId(0)).values().to_vec()
}

fn start(main: &str, threads: usize, vectors: Vectors) -> Play {
    let options = Options { workers: Workers::new(NonZeroUsize::new(threads), vectors), ..snout::options() };
    Play::start(Folder::new(&[("scripts/main.lua", main)]), options).checked()
}

/// A map, a diffusing scent, and what stands in it.
#[derive(Debug)]
struct Diffusion {
    cols: usize,
    solid: Vec<bool>,
    wrap: bool,
    absorb: bool,
    spread: f64,
    decay: f64,
    passes: usize,
    /// Cells, with a strength or a mask.
    emitters: Vec<(usize, f64)>,
    masks: Vec<(usize, f64)>,
}

impl Diffusion {
    fn random(rng: &mut Rng, cols: usize, rows: usize) -> Self {
        let density = rng.f64() * 0.4;
        let mut cells: Vec<usize> = (0..cols * rows).collect();
        rng.shuffle(&mut cells);
        let mut spots = |count: usize, choices: &[f64]| -> Vec<_> {
            (0..count).filter_map(|_| Some((cells.pop()?, choices[rng.usize(..choices.len())]))).collect()
        };
        let (emitters, masks) =
            (spots(1 + rows / 4, &[1000.0, 30.0, -200.0]), spots(rows / 3, &[0.0, 0.8, 1.08, 50.0]));
        Self {
            cols,
            solid: (0..cols * rows).map(|_| rng.f64() < density).collect(),
            wrap: rng.bool(),
            absorb: rng.bool(),
            spread: rng.f64() * 0.25,
            decay: rng.f64() * 0.1,
            passes: rng.usize(1..=11),
            emitters,
            masks,
        }
    }

    fn script(&self) -> String {
        let Self { cols, wrap, spread, decay, passes, .. } = self;
        let row =
            |row: &[bool]| format!("{:?}", row.iter().map(|solid| if *solid { '#' } else { ' ' }).collect::<String>());
        let rows = self.solid.chunks(*cols).map(row).collect::<Vec<_>>().join(",");
        let spawns = |kind: &str, spots: &[(usize, f64)]| -> String {
            let spawn = |(cell, value): &(usize, f64)| {
                format!(
                    "spawn('{kind}', {{ x = {}, y = {}, value = {value} }})\n",
                    cell % cols * 8 + 4,
                    cell / cols * 8 + 4
                )
            };
            spots.iter().map(spawn).collect()
        };
        let (walls, emitters, masks) = (
            if self.absorb { "absorb" } else { "reflect" },
            spawns("emitter", &self.emitters),
            spawns("mask", &self.masks),
        );
        format!(
            "tile('wall', {{ solid = true }})
            scent('s', {{ spread = {spread}, decay = {decay}, passes = {passes}, walls = '{walls}' }})
            entity('emitter', {{ model = {{ value = 0 }}, emits = {{ s = 'value' }} }})
            entity('mask', {{ model = {{ value = 0 }}, masks = {{ s = 'value' }} }})
            entity('game', {{ init = function()
                map.load({{ rows = {{ {rows} }}, wrap = {wrap}, legend = {{ ['#'] = 'wall' }} }})
                {emitters}{masks}
            end }})"
        )
    }

    /// One pass, cell by cell, as the manual defines it.
    fn pass(&self, field: &[f64]) -> Vec<f64> {
        let (cols, rows) = (self.cols as i64, (field.len() / self.cols) as i64);
        let open = |col: i64, row: i64| {
            let inside = self.wrap || (0..cols).contains(&col) && (0..rows).contains(&row);
            Some((row.rem_euclid(rows) * cols + col.rem_euclid(cols)) as usize)
                .filter(|cell| inside && !self.solid[*cell])
        };
        let cell = |cell: usize| {
            let (col, row, own) = (cell as i64 % cols, cell as i64 / cols, field[cell]);
            let wall = if self.absorb { 0.0 } else { own };
            let flow = [(1, 0), (-1, 0), (0, 1), (0, -1)]
                .map(|(x, y)| open(col + x, row + y).map_or(wall, |it| field[it]) - own);
            if self.solid[cell] { 0.0 } else { (1.0 - self.decay) * (own + self.spread * flow.iter().sum::<f64>()) }
        };
        let mut next: Vec<f64> = (0..field.len()).map(cell).collect();
        let emitters = || self.emitters.iter().filter(|(cell, _)| !self.solid[*cell]);
        let strongest = emitters().map(|(_, strength)| strength.abs()).fold(0.0, f64::max);
        self.masks.iter().for_each(|(cell, mask)| next[*cell] = (next[*cell] * mask).clamp(-strongest, strongest));
        emitters().for_each(|(cell, strength)| next[*cell] = *strength);
        next
    }

    fn check(&self, ticks: usize) {
        let field = |threads, vectors| values(start(&self.script(), threads, vectors).ticks(ticks as u32));
        let actual = field(1, Vectors::Widest);
        let expected = (0..ticks * self.passes).fold(vec![0.0; self.solid.len()], |field, _| self.pass(&field));
        let scale = expected.iter().fold(0.0, |most: f64, value| most.max(value.abs()));
        for (cell, (actual, expected)) in actual.iter().zip(expected).enumerate() {
            assert!(
                (f64::from(*actual) - expected).abs() <= scale * 1e-4,
                "cell {cell}: {actual} for {expected} in {self:?}"
            );
        }
        for (threads, vectors) in [(2, Vectors::Bits128), (3, Vectors::Bits256)] {
            assert!(field(threads, vectors) == actual, "{threads} threads with {vectors:?} differ");
        }
    }
}

#[test]
fn diffusion_equals_the_reference_at_every_width() {
    let mut rng = Rng::with_seed(1);
    for cols in (1..=36).chain([47, 48, 49, 63, 64, 65, 100]) {
        let rows = rng.usize(1..=20);
        Diffusion::random(&mut rng, cols, rows).check(3);
    }
}

#[test]
fn diffusion_equals_the_reference_when_threads_share_it() {
    let mut rng = Rng::with_seed(2);
    for wrap in [false, true] {
        Diffusion { wrap, passes: 9, ..Diffusion::random(&mut rng, 333, 350) }.check(1);
    }
}

#[test]
fn diffusion_that_has_reached_few_rows_equals_the_reference() {
    let mut rng = Rng::with_seed(3);
    for (wrap, row) in [(false, 0), (true, 1), (false, 60), (true, 119)] {
        let emitters = vec![(row * 20 + 7, 1000.0)];
        let case = Diffusion { wrap, emitters, solid: vec![false; 20 * 120], ..Diffusion::random(&mut rng, 20, 120) };
        Diffusion { spread: 0.25, passes: 3, ..case }.check(6);
    }
}

#[test]
fn diffusion_in_patches_far_apart_equals_the_reference() {
    let mut rng = Rng::with_seed(4);
    for wrap in [false, true] {
        let cell = |col: usize, row: usize| row * 230 + col;
        let emitters = vec![(cell(63, 64), 1000.0), (cell(160, 60), -200.0), (cell(229, 150), 30.0)];
        let masks = vec![(cell(20, 64), 0.0), (cell(64, 64), 0.0), (cell(159, 61), 1.08), (cell(100, 61), 0.8)];
        let case = Diffusion { wrap, emitters, masks, ..Diffusion::random(&mut rng, 230, 200) };
        Diffusion { spread: 0.25, passes: 5, solid: vec![false; 230 * 200], ..case }.check(3);
    }
}

#[test]
fn faint_scent_becomes_nothing_and_never_subnormal() {
    let mut play = Play::new(
        "scent('s', { decay = 0.5 }) entity('e', { emits = { s = 1 }, lifetime = 0.1 })
        entity('game', { init = function() map.load({ size = { 9, 9 } }) spawn('e', { x = 36, y = 36 }) end })",
    );
    assert!(values(play.ticks(3)).iter().any(|value| *value > 0.0));
    for _ in 0..40 {
        assert!(values(play.ticks(1)).iter().all(|value| *value == 0.0 || *value >= 1e-30));
    }
    assert!(values(&play).iter().all(|value| *value == 0.0));
}

#[test]
fn editing_the_map_cell_by_cell_equals_building_it_at_once() {
    let game = |edit_at: u32| {
        let mut play = Play::new(
            "tile('wall', { solid = true }) tile('spring', { emits = { s = 50 } })
            scent('s', { model = 'distance', diagonal = true })
            entity('game', { init = function() map.load({ size = { 40, 40 }, wrap = true }) end })",
        );
        play.ticks(edit_at).eval(
            "for i = 1, 90 do map.set(math.random(0, 39), math.random(0, 9), i % 30 == 0 and 'spring' or 'wall') end",
        );
        values(play.ticks(2 - edit_at))
    };
    assert_eq!(game(1), game(0));
    assert!(game(0).contains(&50.0));
}

#[test]
fn a_trail_fades_by_its_decay() {
    let mut play = Play::new(
        "scent('s', { model = 'trail', decay = 2 }) entity('e', { emits = { s = 5 }, model = { x = 4, y = 4, vx = 480 } })
        entity('game', { init = function() map.load({ size = { 6, 1 } }) spawn('e') end })",
    );
    assert_eq!(values(play.ticks(5)), [0.0, 0.0, 1.0, 3.0, 5.0, 0.0]);
}

#[test]
fn distance_goes_round_walls_and_through_doors() {
    let mut play = Play::new(
        "tile('wall', { solid = true }) tile('door', { solid = true })
        scent('s', { model = 'distance', through = { 'door' } }) entity('e', { emits = { s = 5 } })
        entity('game', { init = function()
            map.load({ rows = { 'e#  ', ' -  ' }, legend = { e = 'e', ['#'] = 'wall', ['-'] = 'door' } })
        end })",
    );
    assert_eq!(values(play.ticks(1)), [5.0, 0.0, 1.0, 0.0, 4.0, 3.0, 2.0, 1.0]);
    play.eval("map.set(1, 0, nil)");
    assert_eq!(values(play.ticks(1)), [5.0, 4.0, 3.0, 2.0, 4.0, 3.0, 2.0, 1.0]);
}

/// A map that a reload has resized counts as full of scent, so on it the first step skips nothing.
#[test]
fn skipping_what_a_scent_has_not_reached_changes_no_bit() {
    let models = ["decay = 0.9, passes = 11", "model = 'trail', decay = 3", "model = 'distance', diagonal = true"];
    for (model, wrap) in models.into_iter().flat_map(|model| [(model, false), (model, true)]) {
        let main = format!(
            "tile('wall', {{ solid = true }}) scent('s', {{ {model} }})
            entity('e', {{ model = {{ level = 0 }}, emits = {{ s = 'level' }}, lifetime = {{ 0.1, 0.5 }} }})
            entity('game', {{ init = function()
                local random = math.random
                map.load({{ size = {{ 330, 290 }}, wrap = {wrap} }})
                for _ = 1, 5000 do map.set(random(0, 329), random(0, 289), 'wall') end
                for _ = 1, 5 do
                    spawn('e', {{ x = random(2640), y = random(2320), vx = random(-4000, 4000), vy = random(-4000, 4000), level = random(-20, 30) }})
                end
            end }})"
        );
        let [mut skipping, mut whole] = [1, 2].map(|threads| start(&main, threads, Vectors::Widest));
        let bits = |play: &mut Play| values(play.ticks(1)).into_iter().map(f32::to_bits).collect::<Vec<_>>();
        let mut most = 0;
        for tick in 0..32 {
            for cols in [331, 330] {
                whole.game.world_mut().resize_map(Map::new(cols, 290, DVec2::splat(8.0), wrap).unwrap());
            }
            let expected = bits(&mut whole);
            assert!(bits(&mut skipping) == expected, "{model}, {wrap}, tick {tick}");
            most = most.max(expected.iter().filter(|bits| **bits != 0).count());
        }
        assert!((10..50_000).contains(&most), "{model}: {most}");
    }
}

/// Two ghosts start side by side on a ring, both nearer to the player by the same way round.
fn sides_of_arrival(masks: &str) -> Vec<String> {
    let mut play = Play::new(&format!(
        "tile('wall', {{ solid = true }}) scent('player', {{}})
        entity('player', {{ size = {{ 6, 6 }}, emits = {{ player = 1000 }} }})
        entity('ghost', {{ size = {{ 6, 6 }}, move = 'grid', masks = {masks}, initial = 'wait', states = {{
            wait = {{ on = {{ {{ after = 2, go = 'chase' }} }} }},
            chase = {{ steer = {{ follow = 'player', speed = 40 }} }},
            arrived = {{ steer = {{ speed = 0 }} }},
        }} }})
        collide('player', 'ghost', function(player, ghost)
            print(ghost.x < player.x and 'left' or 'right')
            ghost:go('arrived')
        end)
        entity('game', {{ init = function()
            map.load({{ legend = {{ ['#'] = 'wall', P = 'player', G = 'ghost' }}, rows = {{
                '           G   G           ', ' ######################### ', ' ######################### ',
                '     P                     ' }} }})
        end }})"
    ));
    play.ticks(900).printed()
}

#[test]
fn ghosts_that_mask_the_scent_arrive_from_opposite_sides() {
    assert_eq!(sides_of_arrival("{ player = 0 }"), ["left", "right"]);
}

#[test]
fn ghosts_that_do_not_mask_it_arrive_from_the_same_side() {
    assert_eq!(sides_of_arrival("{}"), ["left", "left"]);
}

#[test]
fn a_distance_field_is_current_whenever_it_is_read() {
    let mut play = Play::new(
        "tile('wall', { solid = true }) scent('s', { model = 'distance' })
        entity('e', { model = { level = 100 }, emits = { s = 'level' }, initial = 'on', states = { on = {}, off = { emits = { s = 0 } } } })
        e = nil",
    );
    for (change, expected) in [
        ("map.load({ size = { 20, 1 } }) e = spawn('e', { x = 12, y = 4 })", "99 100"),
        ("e.x += 16", "97 100"),
        ("e.level = 50", "47 50"),
        ("map.set(1, 0, 'wall')", "0 50"),
        ("map.set(1, 0, nil)", "47 50"),
        ("e:go('off')", "0 0"),
        ("e:go('on')", "47 50"),
        ("e:despawn()", "0 0"),
    ] {
        assert_eq!(play.eval(&format!("{change} return world.smell('s', 4, 4), e:smell('s')")), expected, "{change}");
        play.ticks(u32::from(change.contains("level")));
    }
}

#[test]
fn reading_a_distance_field_from_draw_changes_nothing() {
    let hash = |draws: bool| {
        let mut play = Play::new(
            "scent('s', { model = 'distance' })
            entity('bait', { emits = { s = 100 }, model = { y = 4, vx = 200 } })
            entity('dog', { model = { y = 20 }, steer = { follow = 's', speed = 30 } })
            entity('game', {
                init = function() map.load({ size = { 20, 4 } }) spawn('bait') spawn('dog') end,
                view = { draw = function() world.smell('s', 4, 4) end },
            })",
        );
        for _ in 0..20 {
            play.ticks(1);
            if draws {
                play.game.draw();
            }
        }
        play.game.hash().unwrap()
    };
    assert_eq!(hash(true), hash(false));
}
