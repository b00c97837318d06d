//! A small game with no Lua, whose world and picture are pinned to the bit. `.ci/cross` runs it on Arm and on
//! WebAssembly too.

use std::cell::RefCell;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use snout_gfx::{Canvas, Gallery, Renderer};
use snout_sim::controller::{self, Placement};
use snout_sim::defs::*;
use snout_sim::map::{Cell, Map};
use snout_sim::pairs::{PairRule, PairTable, Response};
use snout_sim::particles::Burst;
use snout_sim::trace::{Caller, LazyPlace};
use snout_sim::*;

const VIEW: UVec2 = UVec2::new(160, 120);

/// Every callback hashes its arguments, which pins the order of the calls.
struct Recorder {
    world: RefCell<World>,
    calls: RefCell<WorldHasher>,
}

impl Host for Recorder {
    fn start_script(&self, _: &Callback) -> Result<snout_sim::Handle> {
        unreachable!("the scene has no scripts")
    }

    fn resume_script(
        &self,
        _: &Callback,
        _: &snout_sim::Handle,
        _: snout_sim::EntityId,
        _: &[Value],
    ) -> Result<snout_sim::Wait> {
        unreachable!("the scene has no scripts")
    }

    fn world(&self) -> &RefCell<World> {
        &self.world
    }

    fn call(&self, _: &Callback, args: &[Arg]) -> Result<bool> {
        let hasher = &mut *self.calls.borrow_mut();
        for arg in args {
            match arg {
                Arg::Entity(id) => self.world.borrow().serial_of(*id).hash(hasher),
                Arg::Tile(tile) => tile.hash(hasher),
                // With the signs of their zeros, which a script can see.
                Arg::Contact(it) => [it.point, it.normal].map(|it| it.to_array().map(f64::to_bits)).hash(hasher),
                Arg::Number(_) | Arg::Values(_) => {}
            }
        }
        Ok(true)
    }

    fn copy(&self, default: &Value) -> Result<Value> {
        Ok(default.clone())
    }

    fn report(&self, error: Error) {
        panic!("{error}");
    }

    fn caller(&self) -> Option<Caller> {
        None
    }

    fn locate(&self, _: &Rule) -> LazyPlace {
        LazyPlace::new(Box::new(|| None))
    }
}

fn defs() -> Defs {
    let (smoke, way) = (ScentId(0), ScentId(1));
    let view = |color| ViewDef {
        style: Style { picture: Picture::Box(Color::rgb(color)), ..Style::default() },
        face: Some(Face::Rotate),
        ..ViewDef::default()
    };
    let kind = |name: &str, movement, aim: Option<Aim>, color| {
        let steer = aim.map(|aim| Steer { aim, speed: Amount::Fixed(45.0), reverse: false });
        let emits = [smoke, way].into_iter().filter(|_| name == "ball").map(|it| (it, Amount::Fixed(9.0))).collect();
        let states =
            vec![StateDef { steer, emits, view: view(color), path: vec![StateId::default()], ..StateDef::default() }];
        KindDef { half: Some(DVec2::new(2.5, 1.5)), movement, states, ..KindDef::empty(name.into()) }
    };
    let kinds = vec![
        KindDef::empty("game".into()),
        kind("rat", Movement::Free, Some(Aim::Wander), 0x808080),
        kind("dog", Movement::Free, Some(Aim::Scent(smoke, Slope::Up)), 0xc04000),
        kind("ghost", Movement::Grid, Some(Aim::Scent(way, Slope::Up)), 0x00c0c0),
        KindDef { builtins: [0.0, 0.0, 170.0, -90.0, 60.0, 0.3], ..kind("ball", Movement::Free, None, 0xffffff) },
    ];
    let tile = |name: &str, solid, color| TileDef { name: name.into(), solid, view: view(color), ..TileDef::default() };
    let tiles = vec![TileDef::empty(), tile("wall", true, 0x303050), tile("grass", false, 0x104010)];

    let scent = |name: &str, model| ScentDef { name: name.into(), dormant: false, model, through: Vec::new() };
    let diffusion = Diffusion { spread: 0.2, decay: 0.02, passes: 3, absorb: false };
    let scents =
        vec![scent("smoke", ScentModel::Diffuse(diffusion)), scent("way", ScentModel::Distance { diagonal: true })];

    let callback = Some(Callback { function: Handle::new(0, &Released::default()), arity: 3, label: "any".into() });
    let rules = [
        (["rat", "rat"], Some(Response::Separate)),
        (["dog", "ghost"], Some(Response::Block)),
        (["ball", "wall"], Some(Response::Bounce)),
        (["ball", "rat"], None),
        (["*", "grass"], None),
    ];
    let rules = rules.map(|(names, response)| PairRule {
        response,
        enter: callback.clone(),
        stay: callback.clone(),
        exit: callback.clone(),
        ..PairRule::new(names.map(|name| Selector::parse(name, &kinds, &tiles).unwrap()), None)
    });
    let pairs = PairTable::new(rules.into(), &kinds, &tiles).unwrap();
    Defs { kinds, tiles, scents, pairs, ..Defs::default() }
}

/// Returns the hashes of the world, of the calls and of the picture.
fn play(wraps: bool, between_ticks: fn(&mut World)) -> [u64; 3] {
    let (defs, mut rng) = (Rc::new(defs()), Rng::with_seed(1));
    let mut world = World::new(VIEW, 2, Workers::default());
    world.redefine(Rc::clone(&defs), &mut |_, _, _| None);
    let host = Recorder { world: RefCell::new(world), calls: RefCell::default() };

    let mut map = Map::new(23, 17, DVec2::splat(7.0), wraps).unwrap();
    let mut any_cell = || Cell::new(rng.i64(0..23), rng.i64(0..17));
    (0..160).for_each(|index| map.set(any_cell(), TileId(if index % 4 == 0 { 1 } else { 2 })).unwrap());
    let kinds = [1, 1, 1, 1, 2, 2, 3, 4].repeat(25);
    let placed: Vec<_> = kinds.into_iter().map(|kind| (KindId(kind), map.center(any_cell()))).collect();
    controller::replace_map(&host, &defs, map).unwrap();
    for (kind, position) in placed {
        Placement { kind, position, builtins: Vec::new(), fields: Vec::new() }.spawn(&host, &defs).unwrap();
    }
    host.world.borrow_mut().particles.emit(Burst {
        origin: VIEW.as_dvec2() / 2.0,
        count: 200,
        speed: [10.0, 80.0],
        angle: [0.0, 6.0],
        life: [2.0, 4.0],
        radius: 5.0,
        gravity: 10.0,
        drag: 0.7,
        colors: vec![Color::rgb(0xffff00)],
        size: [3.0, 1.0],
        layer: 1.0,
        ..Burst::default()
    });
    for _ in 0..90 {
        controller::tick(&host);
        between_ticks(&mut host.world.borrow_mut());
    }

    let canvas = RefCell::new(Canvas::new(VIEW, &Workers::default()));
    Renderer::default().draw(&host, &Gallery::default(), None, &canvas);
    let (mut world, mut picture) = (WorldHasher::new(), WorldHasher::new());
    host.world.borrow().observable_digest(&mut world, |_, _| {});
    // That digest counts 0 and -0 as one, but the sign of a zero can turn an angle from π to -π.
    for table in &host.world.borrow().entities.tables {
        table.living().for_each(|row| Builtin::ALL.map(|it| table.builtin(row, it).to_bits()).hash(&mut world));
    }
    picture.write(canvas.borrow().bytes());
    [world, host.calls.take(), picture].map(|hasher| hasher.finish())
}

const PINNED: [[u64; 3]; 2] = [
    [10558567452855522567, 8648792787712261652, 13244358703165636740],
    [8307118512703972187, 9068807278970576817, 5254831007422540590],
];

#[test]
fn play_gives_the_pinned_world_calls_and_picture() {
    assert_eq!([false, true].map(|wraps| play(wraps, |_| {})), PINNED);
}

#[test]
fn dropping_the_scratch_space_at_every_tick_changes_nothing() {
    assert_eq!([false, true].map(|wraps| play(wraps, |world| world.restore(&world.snapshot()))), PINNED);
}
