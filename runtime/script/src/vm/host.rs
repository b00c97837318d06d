//! Lets the simulation call scripts.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use smallvec::SmallVec;
use snout_sim::defs::Rule;
use snout_sim::map::TileAt;
use snout_sim::pairs::Contact;
use snout_sim::stats::Clock;
use snout_sim::trace::{Caller, LazyPlace};
use snout_sim::{
    Arg, Callback, DVec2, EntityId, Error, Handle, Host, Result, Update, Value, Wait, World, bail, limits,
};

use super::light::given;
use super::{Call, Given, Light};

/// What is known of the callbacks in progress.
#[derive(Default)]
pub(crate) struct Callbacks {
    depth: Cell<usize>,
    /// The function that resumes the script in progress.
    pub script: Cell<Option<snout_luau::Key>>,
    /// Set while they are being timed.
    pub clock: Cell<Option<Clock>>,
    /// Time spent in the callbacks inside the one being timed.
    inner_time: Cell<Duration>,
    /// Reads and writes of an entity's fields that went through a metamethod, not the fast path.
    pub slow_field_accesses: Cell<u64>,
}

impl Host for Call<'_> {
    #[inline]
    fn world(&self) -> &RefCell<World> {
        &self.cx.world
    }

    #[inline]
    fn call(&self, callback: &Callback, args: &[Arg]) -> Result<bool> {
        match self.cx.callbacks.clock.get() {
            Some(clock) => self.timed(clock, callback, args, || self.call_untimed(callback, args)),
            None => self.call_untimed(callback, args),
        }
    }

    fn start_script(&self, script: &Callback) -> Result<Handle> {
        let coroutine = self.run(&self.cx.helpers().start_script, &[Value::Held(script.function.clone())])?;
        let Value::Held(coroutine) = coroutine else { unreachable!("the prelude returns a function") };
        Ok(coroutine)
    }

    fn resume_script(&self, script: &Callback, coroutine: &Handle, entity: EntityId, values: &[Value]) -> Result<Wait> {
        let (running, args) = (&self.cx.callbacks.script, [Arg::Entity(entity)]);
        let resume = || {
            self.check_depth()?;
            let result = {
                let _restore = scopeguard::guard(running.replace(Some(coroutine.key())), |outer| running.set(outer));
                let _depth = self.descend();
                self.run(coroutine, values)
            };
            result.map_err(|error| self.blame(error, script, &args))
        };
        Ok(
            match self.cx.callbacks.clock.get().map_or_else(resume, |clock| self.timed(clock, script, &args, resume))? {
                Value::Bool(false) => Wait::Ended,
                Value::Number(seconds) => Wait::Seconds(seconds),
                other => {
                    self.view(&other, |it| it.text().map_or(Wait::Tick, |name| Wait::Message(name.to_str().into())))
                }
            },
        )
    }

    fn copy(&self, default: &Value) -> Result<Value> {
        match default {
            Value::Held(_) => self.run(&self.cx.helpers().deep_copy, std::slice::from_ref(default)),
            plain => Ok(plain.clone()),
        }
    }

    fn report(&self, error: Error) {
        self.cx.report(error);
    }

    #[inline]
    fn check_time(&self) -> Result<()> {
        self.cx.watchdog.check_native()
    }

    fn point(&self, held: &Handle) -> Option<DVec2> {
        self.luau.view(Given::held(held.key()), super::point::read)
    }

    fn caller(&self) -> Option<Caller> {
        let (place, function) = self.script_frames().next()?;
        // A trace keeps these names, and `load` can make them of any length.
        let length = place.file.len() + function.as_ref().map_or(0, String::len);
        (length <= 2 * crate::limits::NAME_BYTES).then_some(Caller { place, function })
    }

    fn locate(&self, rule: &Rule) -> LazyPlace {
        self.cx.locate(rule)
    }

    /// One protected call covers all the entities, and starts again after any that fails.
    fn update_all<'a>(&self, mut next: impl FnMut() -> Option<Update<'a>>) {
        let (clock, mut current) = (self.cx.callbacks.clock.get(), None);
        while let Err(error) = self.protect(|| {
            let _depth = clock.is_none().then(|| self.descend());
            while let Some(Update { callback, entity, dt }) = next() {
                current = Some((callback, entity));
                if clock.is_some() {
                    self.call(callback, &[Arg::Entity(entity), Arg::Number(dt)])?;
                } else if !self.cx.watchdog.is_skipped(callback.function.key()) {
                    let arguments = [Light::give_entity(entity), Given::number(dt)];
                    self.luau.call(callback.function.key(), &arguments[..callback.arity.min(2)]);
                }
            }
            Ok(())
        }) {
            let Some((callback, entity)) = current.take() else { return self.report(error) };
            self.report(self.blame(error, callback, &[Arg::Entity(entity)]));
        }
    }
}

impl Call<'_> {
    /// Counts one more callback in progress, until the result is dropped.
    #[inline]
    fn descend(&self) -> impl Drop {
        let depth = &self.cx.callbacks.depth;
        scopeguard::guard(depth.replace(depth.get() + 1), |before| depth.set(before))
    }

    #[inline]
    fn check_depth(self) -> Result<()> {
        if self.cx.callbacks.depth.get() > limits::NESTING {
            bail!(
                "callbacks are nested more than {} deep; do two states or messages set each other off?",
                limits::NESTING
            );
        }
        Ok(())
    }

    #[inline]
    fn call_untimed(self, callback: &Callback, args: &[Arg]) -> Result<bool> {
        self.check_depth()?;
        let function = callback.function.key();
        if self.cx.watchdog.is_skipped(function) {
            return Ok(false);
        }
        let result = {
            let _depth = self.descend();
            match args[..args.len().min(callback.arity)] {
                [Arg::Entity(id)] => self.luau.call_protected(function, &[Light::give_entity(id)]),
                ref args => self.with_arguments(args, |given| self.luau.call_protected(function, given)),
            }
        };
        result.map_err(|failure| self.blame(self.cx.caught(failure), callback, args))
    }

    #[inline(never)]
    fn timed<T>(self, clock: Clock, callback: &Callback, args: &[Arg], call: impl FnOnce() -> T) -> T {
        let inner_time = &self.cx.callbacks.inner_time;
        let state = self.cx.world.borrow().state_served(args);
        let (before, start) = (inner_time.take(), clock());
        let result = call();
        let elapsed = clock() - start;
        let own_time = elapsed.saturating_sub(inner_time.replace(before + elapsed));
        self.cx.world.borrow_mut().stats.charge(callback, state, own_time);
        result
    }

    /// Names the entity whose callback failed.
    #[cold]
    fn blame(self, mut error: Error, callback: &Callback, args: &[Arg]) -> Error {
        let entity = args.iter().find_map(|arg| if let Arg::Entity(id) = arg { Some(*id) } else { None });
        if error.entity.is_none() {
            error.entity = entity.map(|id| self.cx.world.borrow().describe(id));
        }
        if self.cx.callbacks.depth.get() == 0 {
            self.cx.watchdog.note_unwound(callback.function.key());
        }
        error
    }

    /// No callback gets more than one tile, or more than one contact.
    #[inline(never)]
    fn with_arguments<T>(self, args: &[Arg], call: impl FnOnce(&[Given]) -> T) -> T {
        let tile = args.iter().find_map(|arg| if let Arg::Tile(at) = arg { Some(self.tile_record(*at)) } else { None });
        let contact =
            args.iter().find_map(|arg| if let Arg::Contact(it) = arg { Some(contact_record(it)) } else { None });
        let mut arguments = SmallVec::<[Given; 4]>::new();
        for arg in args {
            match arg {
                Arg::Entity(id) => arguments.push(Light::give_entity(*id)),
                Arg::Number(number) => arguments.push(Given::number(*number)),
                Arg::Tile(_) => arguments.extend(tile.as_ref().map(|it| Given::record(it))),
                Arg::Contact(_) => arguments.extend(contact.as_ref().map(|it| Given::record(it))),
                Arg::Values(values) => arguments.extend(values.iter().map(|value| -> Given { given(value) })),
            }
        }
        call(&arguments)
    }

    /// The entries of a tile's table.
    pub fn tile_record(self, at: TileAt) -> [[Given<'static>; 2]; 3] {
        let name = Given::held(self.cx.names.borrow().tiles[at.tile].key());
        [number_entry("col", at.col.into()), number_entry("row", at.row.into()), [Given::text("name"), name]]
    }
}

fn contact_record(&Contact { point, normal, velocity, time }: &Contact) -> [[Given<'static>; 2]; 7] {
    let ([x, y], [nx, ny], [vx, vy]) = (point.to_array(), normal.to_array(), velocity.to_array());
    [("x", x), ("y", y), ("nx", nx), ("ny", ny), ("vx", vx), ("vy", vy), ("time", time)]
        .map(|(key, number)| number_entry(key, number))
}

#[inline]
pub(crate) fn number_entry(key: &str, number: f64) -> [Given<'_>; 2] {
    [Given::text(key), Given::number(number)]
}
