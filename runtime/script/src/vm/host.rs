//! Lets the core call scripts.

use std::cell::{Cell, OnceCell, RefCell};
use std::time::Duration;

use snout_sim::defs::Rule;
use snout_sim::map::TileAt;
use snout_sim::pairs::Contact;
use snout_sim::trace::{Caller, LazyPlace};
use snout_sim::{Arg, Callback, DT, EntityId, Error, Handle, Host, Result, Value, World, bail, limits};

use super::Call;

/// What is known of the calls in progress.
#[derive(Default)]
pub(crate) struct Calls {
    /// The keys of the error handler, and of the function that runs protected work.
    pub(super) entry_points: OnceCell<[i32; 2]>,
    /// The address of the table of held values.
    pub(super) registry: Cell<usize>,
    /// The last error that the API raised, and the last that went uncaught.
    pub(super) raised: Cell<Option<Error>>,
    pub(super) caught: Cell<Option<Error>>,
    depth: Cell<usize>,
    pub timed: Cell<bool>,
    /// Time spent in the callbacks inside the one being timed.
    inner_time: Cell<Duration>,
}

impl Host for Call<'_> {
    #[inline]
    fn world(&self) -> &RefCell<World> {
        &self.rt.world
    }

    #[inline]
    fn call(&self, callback: &Callback, args: &[Arg]) -> Result<bool> {
        if self.rt.calls.timed.get() { self.call_timed(callback, args) } else { self.call_untimed(callback, args) }
    }

    fn copy(&self, default: &Value) -> Result<Value> {
        match default {
            Value::Held(_) => self.run(&self.rt.prelude().copy, std::slice::from_ref(default)),
            native => Ok(native.clone()),
        }
    }

    fn report(&self, error: Error) {
        self.rt.error.borrow_mut().get_or_insert(error);
    }

    fn caller(&self) -> Option<Caller> {
        let caller =
            self.frames().find_map(|frame| Some(Caller { place: frame.place()?, function: frame.function }))?;
        // A trace keeps these names, and `load` can make them of any length.
        let length = caller.place.file.len() + caller.function.as_ref().map_or(0, String::len);
        (length <= 2 * crate::limits::NAME_BYTES).then_some(caller)
    }

    fn locate(&self, rule: &Rule) -> LazyPlace {
        self.rt.locate(rule)
    }

    /// One protected call covers the whole crowd, and starts again after any that fails.
    fn update_all<'a>(&self, mut next: impl FnMut() -> Option<(&'a Callback, EntityId)>) {
        let mut current = None;
        while let Err(error) = self.protect(|call| {
            let timed = call.rt.calls.timed.get();
            let _depth = (!timed).then(|| call.descend());
            while let Some((callback, entity)) = next() {
                current = Some((callback, entity));
                if timed {
                    call.call_timed(callback, &[Arg::Entity(entity), Arg::Number(DT)])?;
                } else if !call.rt.watchdog.bars(callback.function.key()) {
                    call.call_update(&callback.function, entity, DT);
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
        let depth = &self.rt.calls.depth;
        scopeguard::guard(depth.replace(depth.get() + 1), |before| depth.set(before))
    }

    #[inline]
    fn call_untimed(self, callback: &Callback, args: &[Arg]) -> Result<bool> {
        if self.rt.calls.depth.get() > limits::NESTING {
            bail!(
                "callbacks are nested more than {} deep; do two states or messages set each other off?",
                limits::NESTING
            );
        }
        if self.rt.watchdog.bars(callback.function.key()) {
            return Ok(false);
        }
        if let Some(Arg::Values(values)) = args.last().filter(|arg| matches!(arg, Arg::Values([_, ..]))) {
            self.reserve(values.len() + 4)?;
        }
        let result = {
            let _depth = self.descend();
            self.call_protected(&callback.function, || {
                args.iter().take(callback.arity).map(|arg| self.push_arg(arg)).sum()
            })
        };
        result.map_err(|error| self.blame(error, callback, args))
    }

    fn call_timed(self, callback: &Callback, args: &[Arg]) -> Result<bool> {
        let inner_time = &self.rt.calls.inner_time;
        let state = self.rt.world.borrow().state_served(args);
        let clock = self.rt.world.borrow().stats.clock.expect("calls are timed only with a clock");
        let (before, start) = (inner_time.take(), clock());
        let result = self.call_untimed(callback, args);
        let elapsed = clock() - start;
        let own_time = elapsed.saturating_sub(inner_time.replace(before + elapsed));
        self.rt.world.borrow_mut().stats.charge(callback, state, own_time);
        result
    }

    /// Names the entity whose callback failed.
    #[cold]
    fn blame(self, mut error: Error, callback: &Callback, args: &[Arg]) -> Error {
        let entity = args.iter().find_map(|arg| if let Arg::Entity(id) = arg { Some(*id) } else { None });
        if error.entity.is_none() {
            error.entity = entity.map(|id| self.rt.world.borrow().describe(id));
        }
        if self.rt.calls.depth.get() == 0 {
            self.rt.watchdog.unwound(callback.function.key());
        }
        error
    }

    /// Calls a held function for one result.
    pub fn run(self, function: &Handle, args: &[Value]) -> Result<Value> {
        self.protect(|call| {
            call.reserve(args.len() + 1)?;
            call.push_held(function);
            args.iter().for_each(|arg| call.push_value(arg));
            call.call_unprotected(args.len(), Some(1));
            Ok(call.value(-1))
        })
    }

    /// Returns how many values that was.
    #[inline]
    fn push_arg(self, arg: &Arg) -> usize {
        match arg {
            Arg::Entity(id) => self.push_entity(*id),
            Arg::Number(number) => self.push_number(*number),
            Arg::Tile(tile) => self.push_tile(*tile),
            Arg::Contact(contact) => self.push_contact(contact),
            Arg::Values(values) => return values.iter().map(|value| self.push_value(value)).count(),
        }
        1
    }

    pub fn push_tile(self, at: TileAt) {
        self.push_numbers([(c"col", at.col.into()), (c"row", at.row.into())], 1);
        self.push_held(&self.rt.names.borrow().tiles[at.tile]);
        self.set_key(c"name");
    }

    fn push_contact(self, Contact { point, normal, velocity }: &Contact) {
        let numbers = [point.x, point.y, normal.x, normal.y, velocity.x, velocity.y];
        let keys = [c"x", c"y", c"nx", c"ny", c"vx", c"vy"];
        self.push_numbers::<6>(std::array::from_fn(|index| (keys[index], numbers[index])), 0);
    }

    /// Pushes a table of numbers, with room for `more` keys.
    pub fn push_numbers<const N: usize>(self, pairs: [(&std::ffi::CStr, f64); N], more: i32) {
        self.push_table(N as i32 + more);
        for (key, number) in pairs {
            self.push_number(number);
            self.set_key(key);
        }
    }
}
