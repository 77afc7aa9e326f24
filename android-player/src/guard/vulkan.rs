//! Lets the player outlive a window that dies just before Vulkan makes a surface on it, on which wgpu panics.
//!
//! wgpu is given a null surface instead. Its first question about any surface is whether the GPU supports it, and on
//! hearing no it only destroys it, which Vulkan allows of a null one.

use std::ffi::{CStr, c_char, c_void};
use std::sync::atomic::Ordering::Relaxed;

use super::Address;

/// An instance or a physical device.
type Handle = *mut c_void;
/// A `VkSurfaceKHR`, which is 64 bits on every processor.
type Surface = u64;

const SUCCESS: i32 = 0;
const NO_SURFACE: Surface = 0;

stand_ins! {
    fn vkGetInstanceProcAddr(instance: Handle, name: *const c_char) -> Address {
        stand_in(CStr::from_ptr(name), real::vkGetInstanceProcAddr(instance, name))
    }

    fn vkCreateAndroidSurfaceKHR(instance: Handle, info: Address, allocator: Address, surface: *mut Surface) -> i32 {
        if real::vkCreateAndroidSurfaceKHR(instance, info, allocator, surface) != SUCCESS {
            surface.write(NO_SURFACE);
        }
        SUCCESS
    }

    fn vkGetPhysicalDeviceSurfaceSupportKHR(gpu: Handle, queue: u32, surface: Surface, supported: *mut u32) -> i32 {
        if surface != NO_SURFACE {
            return real::vkGetPhysicalDeviceSurfaceSupportKHR(gpu, queue, surface, supported);
        }
        supported.write(0);
        SUCCESS
    }
}
