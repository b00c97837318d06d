//! The game's objects as a whole: their serial numbers, snapshots of them, their weak tables, and drawing's view of them.
//!
//! An object's serial number stands in for its address wherever a script could see that. So the numbers must follow
//! from the game's course alone, and whatever only watches the game runs [aside](Call::aside).

use std::cell::RefCell;
use std::ffi::c_int;
use std::rc::Rc;

use crate::call::copy_text;
use crate::{Call, Key, ffi};

/// The contents of every object that some roots led to, coroutines included.
pub struct Snapshot {
    reference: c_int,
    roots: usize,
    next_serial: u64,
    bytes: u64,
    shared_bytes: u64,
    /// It also tells which VM this is of.
    dropped: Rc<RefCell<Vec<c_int>>>,
}

impl Snapshot {
    /// Roughly the memory that it takes, or keeps alive.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// How much of that it shares with the earlier snapshot that it was given.
    pub fn shared_bytes(&self) -> u64 {
        self.shared_bytes
    }
}

impl Drop for Snapshot {
    fn drop(&mut self) {
        self.dropped.borrow_mut().push(self.reference);
    }
}

/// A variable that drawing has changed, and that the game has since read without setting it.
#[derive(Debug, PartialEq, Eq)]
pub struct Misuse {
    pub name: String,
    /// The chunk and the line of the change.
    pub source: String,
    pub line: u32,
}

/// Runs a closure when it is dropped, as by an error that unwinds.
struct Finally<F: FnMut()>(F);

impl<F: FnMut()> Drop for Finally<F> {
    fn drop(&mut self) {
        (self.0)();
    }
}

impl Call<'_> {
    fn next_serial(&self) -> u64 {
        // SAFETY: it points into the VM, which is open.
        unsafe { *ffi::snout_next_serial(self.state) }
    }

    fn set_next_serial(&self, serial: u64) {
        // SAFETY: it points into the VM, which is open. Two objects with one number only collide in a hash table.
        unsafe { *ffi::snout_next_serial(self.state) = serial }
    }

    /// Numbers new objects from the start of an epoch, so that what one epoch allocates can't affect the next.
    ///
    /// What was made before the first call is taken never to change: snapshots and weak tables leave it alone.
    pub fn begin_epoch(&self, epoch: u32) {
        const EPOCHS: u64 = ffi::ASIDE_SERIAL / ffi::FIRST_GAME_SERIAL - 1;
        self.set_next_serial(ffi::FIRST_GAME_SERIAL * (1 + u64::from(epoch) % EPOCHS));
    }

    /// Runs `work` without using up any of the game's serial numbers.
    pub fn aside<T>(&self, work: impl FnOnce() -> T) -> T {
        let before = self.next_serial();
        if before & ffi::ASIDE_SERIAL != 0 {
            return work();
        }
        self.set_next_serial(self.shared.aside_serial.get());
        let _restore = Finally(|| {
            self.shared.aside_serial.set(self.next_serial() | ffi::ASIDE_SERIAL);
            self.set_next_serial(before);
        });
        work()
    }

    /// Runs `work` aside, and so that only later drawing sees what it writes. It is told of any misuse since the last time.
    ///
    /// # Panics
    ///
    /// If drawing is under way already.
    pub fn drawing<T>(&self, work: impl FnOnce(Option<Misuse>) -> T) -> T {
        assert!(!self.shared.is_drawing.replace(true), "drawing can't be nested");
        let mut found = ffi::SnoutMisuse { name: std::ptr::null(), source: std::ptr::null(), line: 0 };
        // SAFETY: it is the main thread, which is not drawing yet. The strings are copied before Luau allocates again.
        let misuse = unsafe {
            ffi::snout_begin_drawing(self.shared.main, &mut found).then(|| Misuse {
                name: copy_text(found.name).unwrap_or_default(),
                source: copy_text(found.source).unwrap_or_default(),
                line: found.line as u32,
            })
        };
        let _end = Finally(|| {
            // SAFETY: it is the main thread, which is drawing.
            unsafe { ffi::snout_end_drawing(self.shared.main) };
            self.shared.is_drawing.set(false);
        });
        self.aside(|| work(misuse))
    }

    pub fn is_drawing(&self) -> bool {
        self.shared.is_drawing.get()
    }

    /// Drops all that drawing has written.
    pub fn forget_drawing(&self) {
        // SAFETY: the thread is running, under protection.
        unsafe { ffi::snout_forget_drawing(self.state) }
    }

    /// Whether any table has ever had the key `__mode`.
    pub fn may_have_weak_tables(&self) -> bool {
        // SAFETY: the VM is open.
        unsafe { ffi::snout_has_weak_tables(self.state) }
    }

    /// Removes from weak tables whatever the held `roots` reach only weakly. Nothing else ever does.
    pub fn clear_weak_tables(&self, roots: &[Key]) {
        // SAFETY: the thread is running, under protection, and C++ checks the keys.
        unsafe { ffi::snout_clear_weak_tables(self.state, roots.as_ptr(), roots.len()) }
    }

    /// What all objects take, garbage included, but not the free space in Luau's pages.
    pub fn heap_bytes(&self) -> usize {
        // SAFETY: the VM is open.
        unsafe { ffi::lua_totalbytes(self.state, -1) }
    }

    /// A measure of what the held `roots` reach, which is the same on every system.
    pub fn reachable_bytes(&self, roots: &[Key]) -> u64 {
        // SAFETY: the thread is running, under protection, and C++ checks the keys.
        unsafe { ffi::snout_reachable_bytes(self.state, roots.as_ptr(), roots.len()) }
    }

    /// Copies all that the held `roots` reach, unless that takes over `most_bytes`. It shares the copies of unchanged
    /// tables and buffers with `earlier`, if that is of this VM.
    pub fn snapshot(&self, roots: &[Key], earlier: Option<&Snapshot>, most_bytes: u64) -> Option<Snapshot> {
        let (next_serial, mut bytes, mut shared_bytes) = (self.next_serial(), most_bytes, 0);
        let (base, base_roots) =
            earlier.filter(|it| self.owns(it)).map_or((ffi::LUA_NOREF, 0), |it| (it.reference, it.roots));
        // SAFETY: the thread is running, under protection, C++ checks the keys, and it made the base in this VM.
        let reference = self.aside(|| unsafe {
            ffi::snout_capture(self.state, roots.as_ptr(), roots.len(), base, base_roots, &mut bytes, &mut shared_bytes)
        });
        let dropped = || Rc::clone(&self.shared.dropped_snapshots);
        (reference != ffi::LUA_NOREF).then(|| Snapshot {
            reference,
            roots: roots.len(),
            next_serial,
            bytes,
            shared_bytes,
            dropped: dropped(),
        })
    }

    /// Whether a snapshot was taken in this VM.
    pub fn owns(&self, snapshot: &Snapshot) -> bool {
        Rc::ptr_eq(&snapshot.dropped, &self.shared.dropped_snapshots)
    }

    /// Gives every object in a snapshot the contents that it had, and drops what drawing has written.
    ///
    /// # Panics
    ///
    /// If the snapshot is of another VM.
    pub fn restore(&self, snapshot: &Snapshot) {
        assert!(self.owns(snapshot), "that snapshot is of another VM");
        // SAFETY: the reference is to an array that `snout_capture` made in this VM, and that nothing else can reach.
        unsafe { ffi::snout_restore(self.state, snapshot.reference, snapshot.roots) };
        self.set_next_serial(snapshot.next_serial);
    }

    /// Whether two snapshots of this VM are of the same objects, with the same contents. Sharing reorders a
    /// snapshot, so this may miss it unless both were taken with no earlier one.
    pub fn are_alike(&self, first: &Snapshot, second: &Snapshot) -> bool {
        // SAFETY: both references are to arrays that `snout_capture` made in this VM.
        self.owns(first)
            && self.owns(second)
            && unsafe { ffi::snout_are_alike(self.state, first.reference, second.reference) }
    }
}
