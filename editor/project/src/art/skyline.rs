//! Places rectangles on a page, each where its bottom edge is highest.

use glam::UVec2;

pub struct Skyline {
    size: UVec2,
    /// From left to right: where each stretch starts, and how far down it is filled.
    stretches: Vec<UVec2>,
    /// The extent of what was placed.
    pub used: UVec2,
}

impl Skyline {
    pub fn new(size: UVec2) -> Self {
        Self { size, stretches: vec![UVec2::ZERO], used: UVec2::ZERO }
    }

    /// The rectangle's top left corner, or `None` when it does not fit.
    pub fn place(&mut self, size: UVec2) -> Option<UVec2> {
        let (y, first, end) = (0..self.stretches.len())
            .take_while(|&first| self.stretches[first].x + size.x <= self.size.x)
            .map(|first| {
                let right = self.stretches[first].x + size.x;
                let under = self.stretches[first..].iter().take_while(|stretch| stretch.x < right);
                let (y, count) = under.fold((0, 0), |(y, count), stretch| (stretch.y.max(y), count + 1));
                (y, first, first + count)
            })
            .min()
            .filter(|(y, ..)| y + size.y <= self.size.y)?;
        let corner = UVec2::new(self.stretches[first].x, y);
        let far = corner + size;
        let covered_to = self.stretches.get(end).map_or(self.size.x, |next| next.x);
        let remainder = (far.x < covered_to).then(|| UVec2::new(far.x, self.stretches[end - 1].y));
        self.stretches.splice(first..end, [UVec2::new(corner.x, far.y)].into_iter().chain(remainder));
        self.stretches.dedup_by_key(|stretch| stretch.y);
        self.used = self.used.max(far);
        Some(corner)
    }
}
