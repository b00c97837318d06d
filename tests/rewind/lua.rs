//! What a restore does to Lua's own data.

use crate::common::Play;
use crate::live::Live;

/// Returns what `look` gives at a snapshot, having checked that `change` changes that and a restore undoes it.
#[track_caller]
fn undone(main: &str, change: &str, look: &str) -> String {
    let mut play = Play::new(main);
    let (snapshot, before) = (play.game.snapshot().unwrap(), play.eval(look));
    for _ in 0..2 {
        play.eval(change);
        assert_ne!(play.eval(look), before);
        play.game.lua_memory().unwrap();
        play.game.restore(&snapshot).unwrap();
        play.game.lua_memory().unwrap();
        assert_eq!(play.eval(look), before);
    }
    before
}

#[test]
fn globals_locals_and_closures_go_back() {
    let main = "
        total, unset = 1, nil
        local count = 2
        function bump() count += 1 return count end
        function peek() return count end
        local function counter() local n = 3 return { add = function() n += 1 end, get = function() return n end } end
        entity('game', { model = { counter = none }, init = function(self) self.counter = counter() end })";
    let change = "total, unset = 10, true bump() game.counter.add()";
    assert_eq!(undone(main, change, "total, unset, peek(), game.counter.get()"), "1 nil 2 3");
}

#[test]
fn tables_keep_their_identity_their_metatables_and_their_freezing() {
    let main = "
        shared = setmetatable({ n = 1 }, { __index = { tag = 'old' } })
        sealed = setmetatable({ n = 1 }, { __metatable = 'no', __newindex = error })
        loop = {} loop[loop] = loop
        entity('game', { model = { bag = none }, init = function(self) self.bag = { shared } end })";
    let change = "
        getmetatable(shared).__index.tag = 'new' setmetatable(shared, { __len = function() return 9 end })
        shared.n, sealed.n, loop[loop], game.bag = 2, 2, nil, { {} } table.freeze(shared)";
    let look =
        "game.bag[1] == shared, shared.n, shared.tag, #shared, table.isfrozen(shared), sealed.n, loop[loop] == loop";
    assert_eq!(undone(main, change, look), "true 1 old 0 false 1 true");
}

#[test]
fn a_metamethod_that_was_removed_works_again() {
    let main = "class = { __index = function() return 'there' end } object = setmetatable({}, class)";
    assert_eq!(undone(main, "class.__index = nil", "object.anything"), "there");
}

#[test]
fn buffers_and_environments_go_back() {
    let main = "bytes = buffer.create(4) name = 'own' function which() return name end";
    let change = "buffer.writeu8(bytes, 2, 7) setfenv(which, { name = 'other' })";
    assert_eq!(undone(main, change, "buffer.readu8(bytes, 2), which()"), "0 own");
}

#[test]
fn an_iterator_over_text_goes_back() {
    let mut play = Play::new("words = string.gmatch('one two three', '%a+') words()");
    let snapshot = play.game.snapshot().unwrap();
    assert_eq!(play.eval("words()"), "two");
    play.game.restore(&snapshot).unwrap();
    assert_eq!(play.eval("words()"), "two");
}

#[test]
fn pairs_visits_a_table_in_the_same_order_after_a_rewind() {
    let main = "
        local seen = {}
        entity('mote', {})
        entity('game', { model = { order = '' }, update = function(self)
            for _ = 1, 5 do seen[spawn('mote', { x = math.random(1000) })] = true end
            self.order = ''
            for mote in seen do
                self.order ..= mote.x .. ' '
                if math.random() < 0.2 then seen[mote] = nil mote:despawn() end
            end
        end })";
    let (mut plain, mut rewound) = (Play::new(main), Play::new(main));
    for _ in 0..60 {
        let snapshot = rewound.game.snapshot().unwrap();
        rewound.ticks(7).game.restore(&snapshot).unwrap();
        assert_eq!(rewound.ticks(1).eval("game.order"), plain.ticks(1).eval("game.order"));
    }
}

#[test]
fn a_module_first_required_during_play_runs_again() {
    let main = "entity('game', { model = { n = 0 }, update = function(self)
        if world.tick() >= 10 then self.n = require('late').next() end
    end })";
    let late = "calls = 0 return { next = function() calls += 1 return calls end }";
    let mut live = Live::of(&[(crate::MAIN, main), ("scripts/late.lua", late)]);
    assert_eq!(live.ticks(20).seek(5).eval("rawget(_G, 'calls'), (pcall(function() return calls end))"), "nil false");
    assert_eq!(live.replay(15).eval("game.n"), "11");
    live.save(|folder| folder.edit("scripts/late.lua", "+= 1", "+= 100"));
    assert_eq!(live.play_on(1).eval("game.n"), "111");
}

#[test]
fn a_snapshot_of_another_run_is_refused() {
    let mut play = Play::new("");
    let snapshot = play.game.snapshot().unwrap();
    play.game.restart();
    assert!(play.game.restore(&snapshot).unwrap_err().message.contains("another run"));
}

const CUTSCENE: &str = "entity('game', { model = { scene = none }, update = function(self)
    if world.tick() == START then
        self.scene = coroutine.wrap(function() for n = 1, 1000 do self.x = n coroutine.yield() end end)
    end
    if self.scene then self.scene() end
end })";

#[test]
fn a_coroutine_goes_back_and_forward() {
    let mut live = Live::new(&CUTSCENE.replace("START", "10"));
    live.ticks(100);
    for tick in [50, 100, 20, 99, 100] {
        assert_eq!(live.seek(tick).eval("game.x"), (tick - 9).to_string());
    }
    assert_eq!((live.play_on(1).eval("game.x"), live.notice()), ("92".to_owned(), String::new()));
}

#[test]
fn a_coroutine_goes_back_across_a_reload() {
    let mut live = Live::new(&CUTSCENE.replace("START", "1"));
    live.ticks(10).touch();
    live.ticks(10);
    for tick in [15, 5, 20] {
        assert_eq!(live.seek(tick).eval("game.x"), tick.to_string());
    }
    assert_eq!(live.seek(5).play_on(2).eval("game.x"), "7");
}

#[test]
fn a_coroutine_comes_back_with_its_stack_whatever_has_become_of_it() {
    let main = "
        peek, task = nil, coroutine.create(function(...)
            local n = 1
            peek = function() return n end
            local function deep(levels) if levels > 0 then deep(levels - 1) else n += coroutine.yield() end end
            pcall(deep, 50)
            n += select('#', ...)
            coroutine.yield()
            error('over')
        end)
        coroutine.resume(task, 'a', 'b')";
    for fate in ["", "coroutine.resume(task)", "coroutine.close(task)"] {
        let mut play = Play::new(main);
        let snapshot = play.game.snapshot().unwrap();
        play.eval(&format!("coroutine.resume(task, 100) {fate} task, peek = nil, nil"));
        play.game.lua_memory().unwrap();
        play.game.restore(&snapshot).unwrap();
        play.game.lua_memory().unwrap();
        assert_eq!(
            play.eval("peek(), coroutine.resume(task, 10), peek(), coroutine.status(task)"),
            "1 true 13 suspended"
        );
    }
}
