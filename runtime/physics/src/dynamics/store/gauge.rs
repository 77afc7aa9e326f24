//! Counts how full a pool has been.

/// Guards one pool's capacity.
#[derive(Clone, Copy)]
pub struct Gauge {
    pub capacity: u32,
    pub peak: u32,
    pub refused: u32,
}

impl Gauge {
    pub fn new(capacity: usize) -> Self {
        Self { capacity: capacity as u32, peak: 0, refused: 0 }
    }

    /// Whether there is room for one more beside `used`.
    pub fn admit(&mut self, used: usize) -> bool {
        let fits = used < self.capacity as usize;
        if fits {
            self.peak = self.peak.max(used as u32 + 1);
        } else {
            self.refuse();
        }
        fits
    }

    pub fn refuse(&mut self) {
        self.refused = self.refused.saturating_add(1);
    }
}
