//! What a crowd is promised besides speed: one result on any machine, little memory, and no allocation.

mod common;

use std::num::NonZeroUsize;

use common::{Folder, Play, repository};
use snout_script::Options;
use snout_sim::{Vectors, Workers};

fn workers(threads: usize, vectors: Vectors) -> Workers {
    Workers::new(NonZeroUsize::new(threads), vectors)
}

fn workload(name: &str, args: &[(&str, &str)], seed: u64, workers: &Workers) -> Play {
    let args = args.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
    let options = Options { args, seed, workers: workers.clone(), ..snout::options() };
    Play::start(Folder::copy_of(&repository().join("benches/workloads").join(name)), options).checked()
}

#[test]
fn the_hash_is_the_same_at_any_thread_count_and_vector_width() {
    let games: [(&str, u32, &[_]); 3] = [
        ("swarm", 4, &[("entities", "185000")]),
        ("scent", 5, &[("side", "400")]),
        ("costs", 10, &[("size", "3000"), ("case", "separate, from one spot")]),
    ];
    for (name, ticks, args) in games {
        let hash = |threads, vectors, seed| {
            let workers = workers(threads, vectors);
            let hash = workload(name, args, seed, &workers).ticks(ticks).game.hash().unwrap();
            assert_eq!(workers.shared_jobs() > 0, threads > 1, "{name} on {threads} threads");
            hash
        };
        let expected = hash(1, Vectors::Widest, 1);
        for (threads, vectors) in [(2, Vectors::Widest), (2, Vectors::Bits256), (1, Vectors::Bits128)] {
            assert_eq!(hash(threads, vectors, 1), expected, "{name} on {threads} threads with {vectors:?}");
        }
        assert_ne!(hash(1, Vectors::Widest, 2), expected);
    }
}

#[test]
fn the_picture_is_the_same_at_any_thread_count_and_vector_width() {
    for case in [
        "draw: sprite",
        "draw: translucent sprite",
        "draw: rotated sprite",
        "draw: additive sprite",
        "draw: spinning sprite",
    ] {
        let picture = |threads, vectors| {
            let workers = workers(threads, vectors);
            let mut play = workload("costs", &[("case", case), ("size", "15100")], 0, &workers);
            play.ticks(2);
            let before = workers.shared_jobs();
            play.game.draw();
            assert_eq!(workers.shared_jobs() > before, threads > 1, "{case} on {threads} threads");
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
        -- One table for all, or garbage would count as the entities' memory.
        local place = {}
        for i = 1, count do
            place.x, place.y = math.random() * side * 8, math.random() * side * 8
            spawn(i % 50 == 0 and 'food' or 'ant', place)
        end
    end";

#[test]
fn a_steady_tick_allocates_nothing() {
    // The larger map's scent is shared between threads.
    for (side, threads, stretch) in [(24, 1, 60), (400, 2, 6)] {
        let options = Options { workers: workers(threads, Vectors::Widest), ..snout::options() };
        let mut play = Play::start(Folder::new(&[("scripts/main.lua", CROWD)]), options).checked();
        play.eval(&format!("populate({side}, 300)"));
        let mut allocations =
            |ticks: u32| allocation_counter::measure(|| (0..ticks).for_each(|_| play.ticks(1).game.draw()));
        assert!(allocations(10 * stretch).count_total > 0);
        // A list grows when a tick sets a record, so what counts is that most stretches have none at all.
        let counts: Vec<u64> = (0..5).map(|_| allocations(stretch).count_total).collect();
        assert!(counts.iter().filter(|count| **count == 0).count() >= 3, "{counts:?}");
        assert_eq!(play.game.world().workers.shared_jobs() > 0, threads > 1);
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

#[test]
fn a_snapshot_copies_no_scratch_space_and_knows_its_size() {
    let mut play = Play::new(CROWD);
    play.eval("populate(100, 4000)");
    play.ticks(20);
    let measure = |play: &Play| {
        let (world, mut copy) = (play.game.world(), None);
        let bytes = allocation_counter::measure(|| copy = Some(world.snapshot())).bytes_current as usize;
        (bytes, world.snapshot_bytes())
    };
    let (bytes, estimate) = measure(&play);
    assert!((bytes..bytes * 5 / 4).contains(&estimate), "{bytes} bytes, estimated at {estimate}");

    play.eval("for i = 1, 30 do world.near('ant', i, i, 9) world.nearest('ant', i, i) end");
    let counts = play.game.world().stats.fast_paths;
    assert!(counts.grid_searches > 0 && counts.tree_searches > 0);
    assert_eq!(measure(&play), (bytes, estimate));
}
