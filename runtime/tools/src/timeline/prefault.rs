//! Keeps page faults out of the tick that takes a keyframe, where they can cost more than the copying does.
//!
//! Another thread allocates and writes to as much memory as the next keyframe may need, and frees it. The allocator
//! hands that out again first.

use std::thread::JoinHandle;

/// A smaller keyframe has too few faults to matter.
const LEAST_BYTES: usize = 512 << 10;
const PAGE: usize = 4096;
/// An allocator keeps blocks of different sizes apart.
const BLOCK_SIZES: [usize; 4] = [16 << 10, 64 << 10, 256 << 10, 2 << 20];

#[derive(Default)]
pub(super) struct Prefaulter(Option<JoinHandle<()>>);

impl Prefaulter {
    /// It does nothing while the last call's thread is running, or if none can start.
    pub fn prepare(&mut self, bytes: usize) {
        let touch = move || {
            let sizes = BLOCK_SIZES.into_iter().flat_map(|size| std::iter::repeat_n(size, bytes.div_ceil(size)));
            std::hint::black_box(Vec::from_iter(sizes.map(touched_block)));
        };
        if bytes >= LEAST_BYTES && self.0.as_ref().is_none_or(JoinHandle::is_finished) {
            self.0 = std::thread::Builder::new().spawn(touch).ok();
        }
    }
}

fn touched_block(size: usize) -> Vec<u8> {
    let mut block = Vec::with_capacity(size);
    block.spare_capacity_mut().iter_mut().step_by(PAGE).for_each(|byte| _ = byte.write(1));
    block
}
