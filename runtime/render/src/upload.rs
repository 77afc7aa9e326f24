//! The ring of mapped buffers that carries each frame's uniforms and instances to the GPU.
//!
//! `Queue::write_buffer` would make a new staging buffer in every frame. These are made once, and each is
//! mapped again as soon as the GPU has finished with it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use tickloft_shared::alloc::graphics;
use tickloft_shared::draw::{DrawList, Instance, Outlet};
use wgpu::BufferUsages;

use crate::RenderError;
use crate::layout::{BLOCK_BYTES, Block, Uniforms};
use crate::pipelines::bind_group;
use crate::waiting::Waiting;

/// One being written, and two frames on their way to the display.
pub(crate) const SLOTS: usize = 3;
const HEADER_BYTES: u64 = size_of::<Uniforms>() as u64;

pub(crate) struct Slot {
    mapped: wgpu::Buffer,
    /// A GPU-side copy for the shaders to read, on a device where they cannot read `mapped` itself.
    copy: Option<wgpu::Buffer>,
    blocks: [wgpu::BindGroup; 3],
    writable: Arc<AtomicBool>,
    last_use: Option<wgpu::SubmissionIndex>,
}

pub(crate) struct Upload {
    /// The current slot's memory, once it has been opened.
    view: Option<wgpu::BufferViewMut>,
    /// How many instances have been written to the current slot since it was opened.
    sent: usize,
    slots: [Slot; SLOTS],
    current: usize,
    /// How many instances each slot holds.
    pub capacity: usize,
}

impl Upload {
    /// The most instances that a device's buffers hold.
    pub fn limit(device: &wgpu::Device) -> usize {
        let bytes = device.limits().max_buffer_size.min(i32::MAX as u64) - HEADER_BYTES;
        bytes as usize / size_of::<Instance>()
    }

    pub fn new(device: &wgpu::Device, layout: &wgpu::BindGroupLayout, capacity: usize) -> Self {
        let buffer = |usage: BufferUsages| {
            device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("instances"),
                size: offset(capacity.max(1)) as u64,
                usage,
                mapped_at_creation: usage.contains(BufferUsages::MAP_WRITE),
            })
        };
        let read = BufferUsages::VERTEX | BufferUsages::UNIFORM;
        let direct = device.features().contains(wgpu::Features::MAPPABLE_PRIMARY_BUFFERS);
        let slots = std::array::from_fn(|_| {
            let mapped = buffer(BufferUsages::MAP_WRITE | if direct { read } else { BufferUsages::COPY_SRC });
            let copy = (!direct).then(|| buffer(read | BufferUsages::COPY_DST));
            let blocks = std::array::from_fn(|block| {
                let binding = wgpu::BufferBinding {
                    buffer: copy.as_ref().unwrap_or(&mapped),
                    offset: (block * BLOCK_BYTES) as u64,
                    size: wgpu::BufferSize::new(BLOCK_BYTES as u64),
                };
                bind_group(device, layout, [wgpu::BindingResource::Buffer(binding)])
            });
            Slot { mapped, copy, blocks, writable: Arc::new(true.into()), last_use: None }
        });
        Self { slots, current: 0, view: None, sent: 0, capacity }
    }

    /// Waits until the GPU has finished with the current slot, and starts to fill it from the beginning.
    pub fn open(&mut self, waiting: &Waiting) -> Result<(), RenderError> {
        let slot = &mut self.slots[self.current];
        let writable = || slot.writable.load(Ordering::Acquire);
        if !writable() {
            waiting.until(slot.last_use.take(), writable)?;
        }
        if self.view.is_none() {
            let view = graphics(|| slot.mapped.get_mapped_range_mut(..));
            self.view = Some(view.map_err(|error| RenderError::Device(error.to_string()))?);
        }
        self.sent = 0;
        Ok(())
    }

    /// Writes the uniforms and any remaining instances to the current slot, unmaps it, and returns the bytes used.
    pub fn write(
        &mut self,
        waiting: &Waiting,
        encoder: &mut wgpu::CommandEncoder,
        uniforms: &Uniforms,
        list: &DrawList,
    ) -> Result<u64, RenderError> {
        if list.sent == 0 {
            self.open(waiting)?;
        }
        self.send(&list.instances);
        let whole = self.sent == list.sprites() as usize;
        let mut view = self.view.take_if(|_| whole).ok_or(RenderError::BadBatch)?;
        view.slice(..HEADER_BYTES as usize).copy_from_slice(bytemuck::bytes_of(uniforms));
        graphics(|| drop(view));
        let (slot, bytes) = (&self.slots[self.current], offset(self.sent) as u64);
        slot.writable.store(false, Ordering::Release);
        graphics(|| slot.mapped.unmap());
        if let Some(copy) = &slot.copy {
            graphics(|| encoder.copy_buffer_to_buffer(&slot.mapped, 0, copy, 0, bytes));
        }
        Ok(bytes)
    }

    pub fn slot(&self) -> &Slot {
        &self.slots[self.current]
    }

    /// Maps the slot again once `submission` is done, and moves on to the next.
    pub fn submitted(&mut self, submission: wgpu::SubmissionIndex) {
        let slot = &mut self.slots[self.current];
        slot.last_use = Some(submission);
        let writable = slot.writable.clone();
        let done = move |result: Result<_, _>| writable.store(result.is_ok(), Ordering::Release);
        graphics(|| slot.mapped.map_async(wgpu::MapMode::Write, .., done));
        self.current = (self.current + 1) % SLOTS;
    }
}

/// The byte offset of an instance in a slot.
fn offset(instance: usize) -> usize {
    HEADER_BYTES as usize + instance * size_of::<Instance>()
}

/// Instances that do not fit are dropped and not counted, so [`Upload::write`] then refuses the list.
impl Outlet for Upload {
    fn send(&mut self, instances: &[Instance]) {
        let end = self.sent + instances.len();
        if let Some(view) = self.view.as_mut().filter(|_| end <= self.capacity) {
            view.slice(offset(self.sent)..offset(end)).copy_from_slice(bytemuck::cast_slice(instances));
            self.sent = end;
        }
    }
}

impl Slot {
    pub fn block(&self, block: Block) -> &wgpu::BindGroup {
        &self.blocks[block as usize]
    }

    pub fn instances(&self) -> wgpu::BufferSlice<'_> {
        self.copy.as_ref().unwrap_or(&self.mapped).slice(HEADER_BYTES..)
    }
}
