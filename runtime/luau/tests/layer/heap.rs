//! Snapshots, drawing and weak tables, with the collector at work.

use snout_luau::{Misuse, Snapshot};

use crate::Lab;

/// Each step changes tables, upvalues, a buffer and coroutines, ends some coroutines, and starts others.
const GAME: &str = "
    local tasks, getters, set, bytes, steps = {}, {}, {}, buffer.create(8), 0
    local function body(...)
        local count, extra = 0, { ... }
        getters[steps % 5 + 1] = function() count += 1 return count + #extra end
        local function dive(depth)
            local own = { depth }
            getters[depth % 5 + 1] = function() own = { own[1] + 1 } return own[1] end
            if depth > 0 then pcall(dive, depth - 1) end
            count += own[1] + coroutine.yield(count)
        end
        dive(steps % 9)
        if steps % 2 == 0 then error({}) end
    end
    function step()
        steps += 1
        local seen, slot = {}, steps % 3 + 1
        if steps % 7 == 0 and tasks[slot] then coroutine.close(tasks[slot]) end
        if not tasks[slot] or coroutine.status(tasks[slot]) == 'dead' then tasks[slot] = coroutine.create(body) end
        for _, task in tasks do table.insert(seen, tostring((select(2, coroutine.resume(task, steps))))) end
        for _, get in getters do table.insert(seen, get()) end
        set[{}], set['key' .. steps] = steps, steps
        for key, born in set do
            table.insert(seen, tostring(key))
            if born < steps - 4 then set[key] = nil end
        end
        buffer.writeu32(bytes, 0, buffer.readu32(bytes, 0) + steps)
        return table.concat(seen, ' ') .. buffer.readu32(bytes, 0)
    end
    function scribble()
        for key in set do set[key] = { key } end
        set[{}], getters[9], steps = 0, print, -1
        buffer.fill(bytes, 0, 255)
    end";

impl Lab {
    fn snapshot(&self) -> Snapshot {
        self.enter(|call| call.snapshot(&[self.root], None, u64::MAX).unwrap())
    }

    fn step(&self, number: u32) -> String {
        self.enter(|call| call.begin_epoch(number + 1));
        self.run("return step()")
    }

    fn draw(&self, code: &str) -> Option<Misuse> {
        self.enter(|call| {
            call.drawing(|misuse| {
                self.check(code);
                misuse
            })
        })
    }
}

#[test]
fn play_goes_on_alike_from_any_snapshot_in_any_order() {
    Lab::both_ways(|lab| {
        lab.check(GAME);
        let mut history: Vec<(Snapshot, String)> = Vec::new();
        for number in 0..60 {
            let earlier = history.last().map(|(snapshot, _)| snapshot).filter(|_| number % 7 > 0);
            history.push((lab.enter(|call| call.snapshot(&[lab.root], earlier, u64::MAX).unwrap()), lab.step(number)));
        }
        let rng = &mut fastrand::Rng::with_seed(1);
        for round in 0..300 {
            let start = rng.u32(..55);
            lab.enter(|call| call.restore(&history[start as usize].0));
            for number in start..start + rng.u32(1..5) {
                assert_eq!(lab.step(number), history[number as usize].1);
                if round % 2 == 0 {
                    lab.draw("scribble()");
                }
            }
            if round % 10 == 0 {
                lab.collect();
            }
        }
    });
}

#[test]
fn snapshots_are_alike_until_something_changes() {
    let lab = Lab::new(true);
    lab.check(GAME);
    lab.step(0);
    let (first, second) = (lab.snapshot(), lab.snapshot());
    lab.step(1);
    let third = lab.snapshot();
    assert_eq!(lab.enter(|call| [call.are_alike(&first, &second), call.are_alike(&first, &third)]), [true, false]);
}

#[test]
fn a_snapshot_is_refused_over_its_limit_and_in_another_vm() {
    let (lab, other) = (Lab::new(true), Lab::new(true));
    lab.check("list = table.create(1000, 0)");
    assert!(lab.enter(|call| call.snapshot(&[lab.root], None, 16_000)).is_none());
    let snapshot = lab.snapshot();
    assert!((16_000..20_000).contains(&snapshot.bytes()));
    assert_eq!([&lab, &other].map(|lab| lab.enter(|call| call.owns(&snapshot))), [true, false]);
    // It may outlive its VM.
    drop(lab);
}

#[test]
fn a_running_coroutine_is_neither_copied_nor_restored() {
    let lab = Lab::new(true);
    lab.check("task = coroutine.wrap(function() coroutine.yield() return pcall(copy), (pcall(restore)) end) task()");
    let root = lab.root;
    let snapshot = std::rc::Rc::new(std::cell::OnceCell::new());
    let shared = snapshot.clone();
    lab.define("copy", move |call| drop(call.snapshot(&[root], None, u64::MAX)));
    lab.define("restore", move |call| call.restore(shared.get().unwrap()));
    snapshot.get_or_init(|| lab.snapshot());
    assert_eq!(lab.run::<(bool, bool)>("return task()"), (false, false));
}

#[test]
fn drawing_keeps_its_own_writes_until_they_are_forgotten() {
    Lab::both_ways(|lab| {
        lab.check("cache = {}");
        for frame in 1..=50 {
            assert_eq!(
                lab.draw(&format!("table.insert(cache, {{ {frame} }}) assert(#cache == {frame} and cache[1][1] == 1)")),
                None
            );
            lab.collect();
            lab.check("assert(#cache == 0)");
        }
        lab.enter(|call| call.forget_drawing());
        lab.draw("assert(#cache == 0)");
    });
}

#[test]
fn drawing_is_told_of_a_variable_that_the_game_has_read_since() {
    Lab::both_ways(|lab| {
        lab.check("local shake = 1\nfunction get() return shake end\nfunction fade() shake /= 2 end");
        assert_eq!([lab.draw("fade()"), lab.draw("fade() assert(get() == 0.25)")], [None, None]);
        lab.check("assert(get() == 1)");
        assert_eq!(lab.draw(""), Some(Misuse { name: "shake".into(), source: "=test".into(), line: 3 }));
    });
}

#[test]
fn only_the_host_clears_weak_tables() {
    let lab = Lab::new(true);
    assert!(!lab.enter(|call| call.may_have_weak_tables()));
    lab.check(
        "kept = {}
        weak = setmetatable({ kept, {}, 'text' }, { __mode = 'v' })
        task = coroutine.wrap(function()
            do local dead = {} weak.dead = dead end
            local alive = {}
            weak.alive = alive
            coroutine.yield()
            return alive
        end)
        task()",
    );
    lab.collect();
    lab.check("assert(weak[2] and weak.dead)");
    lab.enter(|call| {
        assert!(call.may_have_weak_tables());
        call.clear_weak_tables(&[lab.root]);
    });
    lab.collect();
    lab.check(
        "assert(weak[1] == kept and not weak[2] and weak[3] == 'text' and not weak.dead and weak.alive == task())",
    );
}
