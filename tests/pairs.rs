//! Which pair rules run, and when.

mod common;

use common::Play;
use fastrand::Rng;

/// A kind's own name, its parent's and its tags. Every kind has the states `x` and `y`.
const KINDS: [(&str, Option<&str>, &[&str]); 4] =
    [("a", None, &["t"]), ("b", Some("a"), &["t", "u"]), ("c", None, &["u"]), ("d", Some("c"), &["u"])];
const NAMES: [&str; 7] = ["a", "b", "c", "d", "t", "u", "*"];

#[derive(Clone, Copy, Debug)]
struct Selector(&'static str, Option<&'static str>);

impl Selector {
    fn fit(self, kind: usize, state: &str) -> Option<(u8, bool)> {
        let (name, parent, tags) = KINDS[kind];
        let ranks = [self.0 == "*", tags.contains(&self.0), Some(self.0) == parent, self.0 == name];
        let rank = ranks.iter().position(|matches| *matches)? as u8;
        self.1.is_none_or(|own| own == state).then_some((rank, self.1.is_some()))
    }

    fn text(self) -> String {
        self.1.map_or(self.0.to_owned(), |state| format!("{}:{state}", self.0))
    }
}

/// The calls that the manual promises for two entities, as the rule's number and its arguments.
fn expected_calls(rules: &[([Selector; 2], i32)], parties: [(usize, &str); 2]) -> Vec<String> {
    let mut matches = Vec::new();
    for (number, ([first, second], priority)) in rules.iter().enumerate() {
        for (order, selectors) in [("1 2", [first, second]), ("2 1", [second, first])] {
            if let [Some(one), Some(two)] = [0, 1].map(|side| selectors[side].fit(parties[side].0, parties[side].1)) {
                matches.push((number, order, *priority, one, two));
            }
        }
    }
    let highest = matches.iter().map(|it| it.2).max();
    matches.retain(|it| Some(it.2) == highest);
    let mut calls = matches.clone();
    calls.retain(|it| {
        !matches.iter().any(|other| other.3 >= it.3 && other.4 >= it.4 && (other.3 > it.3 || other.4 > it.4))
    });
    calls.dedup_by_key(|it| it.0);
    calls.iter().map(|(number, order, ..)| format!("{number} {order}")).collect()
}

#[test]
fn dispatch_equals_brute_force_on_random_rules() {
    let mut rng = Rng::with_seed(1);
    let mut calls = 0;
    for _ in 0..40 {
        let selector =
            |rng: &mut Rng| Selector(NAMES[rng.usize(..7)], [None, None, Some("x"), Some("y")][rng.usize(..4)]);
        let rules: Vec<_> =
            (0..rng.usize(1..14)).map(|_| ([selector(&mut rng), selector(&mut rng)], rng.i32(0..8) / 7)).collect();
        let mut main = "local base = { size = { 4, 4 }, model = { n = 0 }, initial = 'x', states = { x = {}, y = {} } }
            base.tags = { 't' } entity('a', base) entity('b', { extends = 'a', tags = { 'u' } })
            base.tags = { 'u' } entity('c', base) entity('d', { extends = 'c' })\n"
            .to_owned();
        for (number, ([first, second], priority)) in rules.iter().enumerate() {
            let (first, second) = (first.text(), second.text());
            main += &format!(
                "collide('{first}', '{second}', {{ priority = {priority}, enter = function(p, q) print({number}, p.n, q.n) end }})\n"
            );
        }
        let mut play = Play::new(&main);
        let classes = || (0..4).flat_map(|kind| ["x", "y"].map(|state| (kind, state)));
        for parties in classes().flat_map(|one| classes().map(move |two| [one, two])) {
            let [one, two] = parties.map(|(kind, state)| format!("{{ '{}', '{state}' }}", KINDS[kind].0));
            play.eval(&format!(
                "for _, e in world.all('*') do e:despawn() end
                for n, party in {{ {one}, {two} }} do spawn(party[1], {{ n = n }}):go(party[2]) end"
            ));
            let expected = expected_calls(&rules, parties);
            assert_eq!(play.ticks(1).printed(), expected, "{parties:?} under {rules:?}");
            calls += expected.len();
        }
    }
    assert!(calls > 1000);
}

const LOGGED: &str = "
    local function log(word) return function(a, b) print(world.tick(), word, a.kind, b.kind) end end
    logged = { enter = log('enter'), stay = log('stay'), exit = log('exit') }
    entity('a', { size = { 4, 4 } })
    entity('b', { size = { 4, 4 }, initial = 'calm', states = { calm = {}, angry = {} } })
";

#[test]
fn a_contact_enters_stays_and_exits() {
    let mut play = Play::new(&format!("{LOGGED} collide('a', 'b', logged)"));
    play.eval("spawn('b') spawn('a', { x = -7, vx = 120 })");
    assert_eq!(play.ticks(9).printed(), ["2 enter a b", "3 stay a b", "4 stay a b", "5 stay a b", "6 exit a b"]);
}

#[test]
fn a_change_of_state_changes_the_rules_of_a_contact() {
    let mut play = Play::new(&format!("{LOGGED} collide('a', 'b', logged) collide('b:angry', 'a', logged)"));
    play.eval("spawn('a') spawn('b')");
    play.ticks(1).eval("world.first('b'):go('angry')");
    assert_eq!(play.ticks(2).printed(), ["1 enter a b", "2 exit a b", "2 enter b a", "3 stay b a"]);
}

#[test]
fn exit_runs_when_a_party_despawns_and_can_still_read_it() {
    let mut play =
        Play::new(&format!("{LOGGED} collide('a', 'b', logged) entity('c', {{ extends = 'b', lifetime = 2 / 60 }})"));
    play.eval("spawn('a') spawn('c')");
    assert_eq!(play.ticks(4).printed(), ["1 enter a c", "2 exit a c"]);
}

#[test]
fn a_pause_holds_a_contact_as_it_is() {
    let mut play = Play::new(&format!(
        "{LOGGED} collide('a', 'b', logged) entity('game', {{ initial = 'play', states = {{ play = {{}}, wait = {{ pause = true }} }} }})"
    ));
    play.eval("spawn('a') spawn('b')");
    play.ticks(1).eval("game:go('wait')");
    play.ticks(2).eval("game:go('play')");
    assert_eq!(play.ticks(1).printed(), ["1 enter a b", "4 stay a b"]);
}

#[test]
fn a_handler_may_despawn_either_party_twice() {
    for victims in ["a", "b", "a, b"] {
        let mut play = Play::new(&format!(
            "entity('a', {{ size = {{ 4, 4 }}, on_despawn = function() print('gone') end }}) entity('b', {{ extends = 'a' }})
            collide('a', 'b', function(a, b) for _, e in {{ {victims} }} do e:despawn() e:despawn() end end)
            collide('a', 'b', function() print('second rule') end)"
        ));
        play.eval("spawn('a') spawn('b')");
        let count = victims.split(',').count();
        assert_eq!(play.ticks(3).printed(), vec!["gone"; count]);
        assert_eq!(play.number("world.count('*')"), 2.0 - count as f64);
    }
}

#[test]
fn a_teleported_party_skips_its_other_contacts() {
    let mut play = Play::new(
        "entity('a', { size = { 4, 4 } }) entity('b', { size = { 4, 4 } })
        collide('a', 'b', function(a, b) print(b.x) a.y = 100 end)",
    );
    play.eval("spawn('b', { x = 1 }) spawn('b', { x = -1 }) spawn('a')");
    assert_eq!(play.ticks(2).printed(), ["1"]);
}

#[test]
fn a_kept_id_never_reaches_a_newer_entity() {
    let mut play = Play::new(
        "entity('e', { model = { name = 0 } })
        local kept, born = {}, 0
        checks = 0
        entity('game', { update = function()
            for _ = 1, math.random(0, 6) do
                born += 1
                kept[born] = { id = spawn('e', { name = born }), gone = math.huge }
            end
            for name, it in kept do
                assert(it.id.alive == (it.gone == math.huge))
                local readable, found = pcall(function() return it.id.name end)
                assert(readable == (it.gone >= world.tick()) and (found == name or not readable))
                checks += 1
                if math.random() < 0.2 then
                    it.id:despawn()
                    it.gone = math.min(it.gone, world.tick())
                end
            end
        end })",
    );
    assert!(play.ticks(80).number("checks") > 5000.0);
}

#[test]
fn tiles_report_once_an_axis_if_solid_and_once_a_cell_if_not() {
    let mut play = Play::new(
        "tile('wall', { solid = true }) tile('dot', {}) entity('e', { size = { 14, 6 } })
        collide('wall', 'e', function(tile, e, contact) print(tile.name, tile.row, contact.nx, contact.ny, contact.vy, e.vy) end)
        collide('e', 'dot', function(_, tile) print(tile.name, tile.col, tile.row) end)
        entity('game', { init = function()
            map.load({ rows = { '   ', '.. ', '###' }, legend = { ['#'] = 'wall', ['.'] = 'dot' } })
            spawn('e', { x = 8, y = 4, vy = 6000 })
        end })",
    );
    assert_eq!(play.ticks(3).printed(), ["dot 0 1", "dot 1 1", "wall 2 0 1 6000 0"]);
}

#[test]
fn an_override_inherits_the_response_unless_it_gives_one() {
    let stop = |rule: &str| {
        let mut play =
            Play::new(&format!("{LOGGED} collide('a', 'b', {{ response = 'block' }}) collide('a', 'b:calm', {rule})"));
        play.eval("spawn('b') spawn('a', { x = -10, vx = 600 })");
        play.ticks(2).number("world.first('a').x")
    };
    assert_eq!(stop("function() end"), -4.0);
    assert_eq!(stop("{ response = 'pass' }"), 10.0);
}

#[test]
fn too_many_contacts_are_refused() {
    let error = common::error_of(
        "entity('e', { size = { 4, 4 } }) collide('e', 'e', function() end)
        entity('game', { init = function() for _ = 1, 5000 do spawn('e') end end })",
    );
    assert!(error.to_string().starts_with("scripts/main.lua:1: too many contacts in one tick"), "{error}");
}
