//! What a crowd is promised besides speed: one result on any machine, little memory, and no allocation.

mod common;

use std::num::NonZeroUsize;

use common::{Folder, Play, repository, snout, stderr, stdout};
use snout_script::Options;
use snout_sim::{Vectors, Workers};

#[test]
fn the_hash_is_the_same_at_any_thread_count_and_vector_width() {
    let games: [(&str, &[&str]); 3] = [
        ("benches/workloads/swarm", &["--ticks", "4", "--arg", "entities=185000"]),
        ("benches/workloads/scent", &["--ticks", "5", "--arg", "side=400"]),
        ("benches/workloads/costs", &["--ticks", "10", "--arg", "size=3000", "--arg", "case=separate, from one spot"]),
    ];
    for (pack, args) in games {
        let hash = |[threads, vectors, seed]: [&str; 3]| {
            let mut command = snout();
            command.arg(repository().join(pack)).args(args).args(["--headless", "--hash"]);
            let output = command.args(["--threads", threads, "--vectors", vectors, "--seed", seed]).output().unwrap();
            assert!(output.status.success(), "{}", stderr(&output));
            stdout(&output)
        };
        let expected = hash(["1", "512", "1"]);
        for settings in [["2", "512", "1"], ["2", "256", "1"], ["1", "128", "1"]] {
            assert_eq!(hash(settings), expected, "{pack} with {settings:?}");
        }
        assert_ne!(hash(["1", "512", "2"]), expected);
    }
}

#[test]
fn the_picture_is_the_same_at_any_thread_count_and_vector_width() {
    for case in ["sprite", "translucent sprite", "rotated sprite"] {
        let picture = |threads, vectors| {
            let args = vec![("case".to_owned(), format!("draw: {case}")), ("size".to_owned(), "15100".to_owned())];
            let options =
                Options { args, workers: Workers::new(NonZeroUsize::new(threads), vectors), ..Options::default() };
            let mut play = Play::start(Folder::copy_of(&repository().join("benches/workloads/costs")), options);
            play.ticks(2).game.draw();
            play.game.canvas().to_png().unwrap()
        };
        assert!(picture(1, Vectors::Widest) == picture(3, Vectors::Bits128), "{case}");
    }
}

const CROWD: &str = "
    tile('wall', { solid = true, view = { color = '#333' } })
    scent('food') scent('way', { model = 'distance' }) scent('steps', { model = 'trail' })
    entity('food', { size = { 4, 4 }, emits = { food = 10, way = 50, steps = 9 }, steer = { wander = true, speed = 30 } })
    entity('ant', {
        size = { 2, 2 }, model = { hunger = 0, meals = 0 }, view = { color = '#fff' }, initial = 'roam',
        states = {
            roam = { steer = { wander = true, speed = 20 }, on = { { smell = 'food', above = 1, go = 'hunt' } } },
            hunt = {
                steer = { follow = 'food', speed = 30 },
                update = function(self, dt) self.hunger += dt end,
                on = { { after = { 0.1, 1 }, go = 'roam' } },
            },
        },
    })
    collide('ant', 'food', function(ant) ant.meals += 1 end)
    function populate(side, count)
        map.load({ size = { side, side }, wrap = true })
        for i = 1, side - 1, 2 do map.set(i, i, 'wall') end
        for i = 1, count do
            spawn(i % 50 == 0 and 'food' or 'ant', { x = math.random() * side * 8, y = math.random() * side * 8 })
        end
    end";

#[test]
fn a_steady_tick_allocates_nothing() {
    // The larger map's scent is shared between threads.
    for (side, threads, stretch) in [(24, 1, 60), (400, 2, 6)] {
        let options =
            Options { workers: Workers::new(NonZeroUsize::new(threads), Vectors::Widest), ..Options::default() };
        let mut play = Play::start(Folder::new(&[("scripts/main.lua", CROWD)]), options).checked();
        play.eval(&format!("populate({side}, 300)"));
        let mut allocations =
            |ticks: u32| allocation_counter::measure(|| (0..ticks).for_each(|_| play.ticks(1).game.draw()));
        assert!(allocations(10 * stretch).count_total > 0);
        // A list grows when a tick sets a record, so what counts is that most stretches have none at all.
        let counts: Vec<u64> = (0..5).map(|_| allocations(stretch).count_total).collect();
        assert!(counts.iter().filter(|count| **count == 0).count() >= 3, "{counts:?}");
    }
}

#[test]
fn an_entity_with_two_numeric_fields_takes_under_256_bytes() {
    const COUNT: i64 = 16_000;
    let mut play = Play::new(CROWD);
    play.eval("populate(200, 0)");
    play.ticks(1);
    let memory = allocation_counter::measure(|| {
        play.eval(&format!("populate(200, {COUNT})"));
        play.ticks(3);
    });
    assert!((64..256).contains(&(memory.bytes_current / COUNT)), "{} bytes", memory.bytes_current / COUNT);
}
