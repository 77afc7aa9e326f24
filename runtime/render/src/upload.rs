//! The ring of mapped buffers that carries each frame's uniforms, instances and tiles to the GPU.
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
    blocks: [wgpu::BindGroup; Block::COUNT],
    writable: Arc<AtomicBool>,
    last_use: Option<wgpu::SubmissionIndex>,
}

/// Appends what follows a frame's instances.
pub(crate) struct Writer {
    view: wgpu::BufferViewMut,
    end: usize,
    /// Where the part that shaders read ends.
    shader_end: usize,
}

impl Writer {
    /// Returns where the bytes start, which is a multiple of `alignment`.
    pub fn append(&mut self, alignment: usize, bytes: &[u8]) -> usize {
        let start = self.end.next_multiple_of(alignment);
        if !bytes.is_empty() {
            self.end = start + bytes.len();
            self.view.slice(start..self.end).copy_from_slice(bytes);
        }
        start
    }

    /// Lets shaders read all that has been appended.
    pub fn end_shader_data(&mut self) {
        self.shader_end = self.end;
    }
}

pub(crate) struct Upload {
    /// The current slot's memory, once it has been opened.
    view: Option<wgpu::BufferViewMut>,
    /// How many instances have been written to the current slot since it was opened.
    sent: usize,
    slots: [Slot; SLOTS],
    pub current: usize,
    /// How many instances each slot holds.
    pub capacity: usize,
}

impl Upload {
    /// The most instances that a device's buffers hold.
    pub fn limit(device: &wgpu::Device) -> usize {
        let bytes = device.limits().max_buffer_size.min(i32::MAX as u64) - HEADER_BYTES;
        bytes as usize / size_of::<Instance>()
    }

    /// Each slot holds `capacity` instances, and `spare` bytes after them.
    pub fn new(device: &wgpu::Device, layout: &wgpu::BindGroupLayout, capacity: usize, spare: usize) -> Self {
        let buffer = |usage: BufferUsages| {
            device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("instances"),
                size: (offset(capacity.max(1)) + spare) as u64,
                usage,
                mapped_at_creation: usage.contains(BufferUsages::MAP_WRITE),
            })
        };
        let read = BufferUsages::VERTEX | BufferUsages::UNIFORM;
        let direct = device.features().contains(wgpu::Features::MAPPABLE_PRIMARY_BUFFERS);
        let slots = std::array::from_fn(|_| {
            let mapped = buffer(
                BufferUsages::MAP_WRITE
                    | BufferUsages::COPY_SRC
                    | if direct { read } else { BufferUsages::empty() },
            );
            let copy = (!direct).then(|| buffer(read | BufferUsages::COPY_DST));
            let blocks = std::array::from_fn(|block| {
                bind_group(device, layout, [uniform_block(copy.as_ref().unwrap_or(&mapped), block)])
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

    /// Writes the uniforms, any remaining instances and what `more` appends to the current slot, unmaps it, and returns
    /// the bytes used.
    pub fn write(
        &mut self,
        waiting: &Waiting,
        encoder: &mut wgpu::CommandEncoder,
        uniforms: &Uniforms,
        list: &DrawList,
        more: impl FnOnce(&mut Writer),
    ) -> Result<u64, RenderError> {
        if list.sent == 0 {
            self.open(waiting)?;
        }
        self.send(&list.instances);
        let whole = self.sent == list.sprites() as usize;
        let mut view = self.view.take_if(|_| whole).ok_or(RenderError::BadBatch)?;
        view.slice(..HEADER_BYTES as usize).copy_from_slice(bytemuck::bytes_of(uniforms));
        let mut writer = Writer { view, end: offset(self.sent), shader_end: offset(self.sent) };
        more(&mut writer);
        let Writer { view, end, shader_end } = writer;
        graphics(|| drop(view));
        let slot = &self.slots[self.current];
        slot.writable.store(false, Ordering::Release);
        graphics(|| slot.mapped.unmap());
        if let Some(copy) = &slot.copy {
            graphics(|| encoder.copy_buffer_to_buffer(&slot.mapped, 0, copy, 0, shader_end as u64));
        }
        Ok(end as u64)
    }

    pub fn slots(&self) -> &[Slot; SLOTS] {
        &self.slots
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

fn uniform_block(buffer: &wgpu::Buffer, block: usize) -> wgpu::BindingResource<'_> {
    let (offset, size) = ((block * BLOCK_BYTES) as u64, wgpu::BufferSize::new(BLOCK_BYTES as u64));
    wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset, size })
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

    /// The buffer that the frame was written to.
    pub fn written(&self) -> &wgpu::Buffer {
        &self.mapped
    }

    fn readable(&self) -> &wgpu::Buffer {
        self.copy.as_ref().unwrap_or(&self.mapped)
    }

    pub fn uniform_block(&self, block: usize) -> wgpu::BindingResource<'_> {
        uniform_block(self.readable(), block)
    }

    /// So many bytes, which a dynamic offset moves to where they were appended.
    pub fn appended_uniforms(&self, bytes: usize) -> wgpu::BindingResource<'_> {
        let size = wgpu::BufferSize::new(bytes as u64);
        wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: self.readable(), offset: 0, size })
    }

    pub fn instances(&self) -> wgpu::BufferSlice<'_> {
        self.readable().slice(HEADER_BYTES..)
    }

    /// From a byte offset on.
    pub fn vertices(&self, from: usize) -> wgpu::BufferSlice<'_> {
        self.readable().slice(from as u64..)
    }
}
