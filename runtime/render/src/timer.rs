//! The GPU's time for each frame, from timestamp queries. An answer comes a few frames late, and is never waited for.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};

use tickloft_shared::alloc::graphics;
use wgpu::BufferUsages;

/// One more than the frames that can be in flight.
const SLOTS: usize = crate::upload::SLOTS + 1;
const BYTES: u64 = 2 * wgpu::QUERY_SIZE as u64;

const FREE: u8 = 0;
const ASKED: u8 = 1;
const ANSWERED: u8 = 2;

/// From the start of a frame's first pass to the end of its last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GpuTime {
    /// How many draws ago the timed frame was submitted.
    pub draws_ago: u32,
    pub nanos: u64,
}

struct Slot {
    buffer: wgpu::Buffer,
    state: Arc<AtomicU8>,
    draw: u32,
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
                size: BYTES,
                usage,
                mapped_at_creation: false,
            })
        };
        Some(Self {
            queries: device.create_query_set(&wgpu::QuerySetDescriptor {
                label,
                ty: wgpu::QueryType::Timestamp,
                count: 2,
            }),
            resolved: buffer(BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC),
            slots: std::array::from_fn(|_| Slot {
                buffer: buffer(BufferUsages::MAP_READ | BufferUsages::COPY_DST),
                state: Arc::new(FREE.into()),
                draw: 0,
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
            let counts =
                graphics(|| slot.buffer.get_mapped_range(..).map(|view| bytemuck::pod_read_unaligned(&view)));
            graphics(|| slot.buffer.unmap());
            slot.state.store(FREE, Ordering::Release);
            let [start, end]: [u64; 2] = counts.ok()?;
            // A GPU's counter can start again when it changes its clock.
            Some(GpuTime {
                draws_ago: age(slot),
                nanos: (end.checked_sub(start)? as f64 * self.nanos_per_count) as u64,
            })
        });
        self.current = self.slots.iter().position(|slot| self.wanted && in_state(slot, FREE));
        time
    }

    /// The timestamp writes for a pass that is the frame's first, its last or both.
    pub fn writes(&self, first: bool, last: bool) -> Option<wgpu::RenderPassTimestampWrites<'_>> {
        self.current.map(|_| wgpu::RenderPassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: first.then_some(0),
            end_of_pass_write_index: last.then_some(1),
        })
    }

    pub fn resolve(&self, encoder: &mut wgpu::CommandEncoder) {
        if let Some(slot) = self.current {
            graphics(|| encoder.resolve_query_set(&self.queries, 0..2, &self.resolved, 0));
            graphics(|| encoder.copy_buffer_to_buffer(&self.resolved, 0, &self.slots[slot].buffer, 0, BYTES));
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
