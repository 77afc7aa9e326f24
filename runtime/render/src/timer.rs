//! The GPU's time for each frame and each pass, from timestamp queries. An answer comes a few frames late, and is never waited for.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};

use tickloft_shared::alloc::graphics;
use tickloft_shared::draw::{PassKind, PassTimes};
use wgpu::BufferUsages;

use crate::effects::Plan;

/// One more than the frames that can be in flight.
const SLOTS: usize = crate::upload::SLOTS + 1;
/// The passes of a plan, and those of lights and cameras before them.
pub(crate) const MOST_TIMED: usize = Plan::MOST_PASSES + 16;
/// A pass has a timestamp at each end.
const PASS_BYTES: u64 = 2 * wgpu::QUERY_SIZE as u64;

const FREE: u8 = 0;
const ASKED: u8 = 1;
const ANSWERED: u8 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GpuTime {
    /// How many draws ago the timed frame was submitted.
    pub draws_ago: u32,
    /// From the start of its first pass to the end of its last.
    pub nanos: u64,
    /// A GPU can overlap passes or idle between them, so these need not add up to that.
    pub passes: PassTimes,
}

struct Slot {
    buffer: wgpu::Buffer,
    state: Arc<AtomicU8>,
    draw: u32,
    /// The kinds of that draw's passes, and how many it had.
    kinds: [PassKind; MOST_TIMED],
    passes: usize,
}

pub(crate) struct Timer {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    slots: [Slot; SLOTS],
    nanos_per_count: f64,
    draws: u32,
    /// The slot of the frame that is being drawn, if it is timed.
    current: Option<usize>,
    pub wanted: bool,
}

impl Timer {
    /// `None` on a device with no timestamp queries.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Option<Self> {
        if !device.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
            return None;
        }
        let label = Some("timestamps");
        let buffer = |usage| {
            device.create_buffer(&wgpu::BufferDescriptor {
                label,
                size: MOST_TIMED as u64 * PASS_BYTES,
                usage,
                mapped_at_creation: false,
            })
        };
        Some(Self {
            queries: device.create_query_set(&wgpu::QuerySetDescriptor {
                label,
                ty: wgpu::QueryType::Timestamp,
                count: 2 * MOST_TIMED as u32,
            }),
            resolved: buffer(BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC),
            slots: std::array::from_fn(|_| Slot {
                buffer: buffer(BufferUsages::MAP_READ | BufferUsages::COPY_DST),
                state: Arc::new(FREE.into()),
                draw: 0,
                kinds: [PassKind::Screen; _],
                passes: 0,
            }),
            nanos_per_count: queue.get_timestamp_period().into(),
            draws: 0,
            current: None,
            wanted: false,
        })
    }

    /// Begins a frame, and returns the oldest query result that is ready.
    pub fn begin(&mut self) -> Option<GpuTime> {
        self.draws = self.draws.wrapping_add(1);
        let in_state = |slot: &Slot, state| slot.state.load(Ordering::Acquire) == state;
        let age = |slot: &Slot| self.draws.wrapping_sub(slot.draw);
        let answered = self.slots.iter().filter(|slot| in_state(slot, ANSWERED)).max_by_key(|slot| age(slot));
        let time = answered.and_then(|slot| {
            let view = graphics(|| slot.buffer.get_mapped_range(..)).ok();
            let time = view.as_ref().and_then(|view| self.read(slot, view));
            graphics(|| drop(view));
            graphics(|| slot.buffer.unmap());
            slot.state.store(FREE, Ordering::Release);
            time
        });
        self.current = self.slots.iter().position(|slot| self.wanted && in_state(slot, FREE));
        time
    }

    /// `None` if the GPU's counter started again within the frame, as it can when its clock changes.
    fn read(&self, slot: &Slot, bytes: &[u8]) -> Option<GpuTime> {
        let ends = |pass: usize| -> [u64; 2] {
            bytemuck::pod_read_unaligned(&bytes[pass * PASS_BYTES as usize..][..PASS_BYTES as usize])
        };
        let nanos =
            |[start, end]: [u64; 2]| Some((end.checked_sub(start)? as f64 * self.nanos_per_count) as u64);
        let mut passes = PassTimes::default();
        for (pass, &kind) in slot.kinds[..slot.passes].iter().enumerate() {
            let sum = &mut passes[kind as usize];
            *sum = sum.saturating_add(nanos(ends(pass))?.try_into().unwrap_or(u32::MAX));
        }
        let nanos = nanos([ends(0)[0], ends(slot.passes - 1)[1]])?;
        Some(GpuTime { draws_ago: self.draws.wrapping_sub(slot.draw), nanos, passes })
    }

    /// The timestamp writes for the frame's nth pass.
    pub fn writes(&self, pass: u32) -> Option<wgpu::RenderPassTimestampWrites<'_>> {
        self.current.filter(|_| (pass as usize) < MOST_TIMED).map(|_| wgpu::RenderPassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: Some(2 * pass),
            end_of_pass_write_index: Some(2 * pass + 1),
        })
    }

    /// Ends a frame that had at least one pass.
    pub fn resolve(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        kinds: [PassKind; MOST_TIMED],
        passes: u32,
    ) {
        if let Some(slot) = self.current.map(|slot| &mut self.slots[slot]) {
            let passes = passes.min(MOST_TIMED as u32);
            (slot.kinds, slot.passes) = (kinds, passes as usize);
            let bytes = u64::from(passes) * PASS_BYTES;
            graphics(|| encoder.resolve_query_set(&self.queries, 0..2 * passes, &self.resolved, 0));
            graphics(|| encoder.copy_buffer_to_buffer(&self.resolved, 0, &slot.buffer, 0, bytes));
        }
    }

    pub fn submitted(&mut self) {
        if let Some(slot) = self.current.take().map(|slot| &mut self.slots[slot]) {
            slot.draw = self.draws;
            slot.state.store(ASKED, Ordering::Release);
            let state = slot.state.clone();
            let done = move |result: Result<_, _>| {
                state.store(if result.is_ok() { ANSWERED } else { FREE }, Ordering::Release)
            };
            graphics(|| slot.buffer.map_async(wgpu::MapMode::Read, .., done));
        }
    }
}
