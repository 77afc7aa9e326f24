//! Arithmetic that is written once, for four constraints at a time or for one.
//!
//! It uses only what IEEE 754 rounds exactly (add, subtract, multiply, divide, square root, compare), so SSE2, NEON
//! and scalar code give the same bits.

use std::array::from_fn;
use std::ops::{Add, AddAssign, Div, IndexMut, Mul, Neg, Sub, SubAssign};

use wide::f32x4;

use crate::Limit;

pub trait Lanes:
    Copy
    + Default
    + Limit
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + AddAssign
    + SubAssign
{
    type Mask: Copy + Default;
    /// A number for each lane.
    type Indices: Copy + IndexMut<usize, Output = u32>;

    fn splat(value: f32) -> Self;
    fn indices(of_lane: impl Fn(usize) -> u32) -> Self::Indices;
    /// Transposes a row of four numbers for each lane into four sets of lanes.
    fn gather(row_of_lane: impl Fn(usize) -> [f32; 4]) -> [Self; 4];
    /// The reverse.
    fn scatter(columns: [Self; 4], take: impl FnMut(usize, [f32; 4]));
    fn root(self) -> Self;
    fn magnitude(self) -> Self;
    fn below(self, other: Self) -> Self::Mask;
    fn any(mask: Self::Mask) -> bool;
    fn pick(mask: Self::Mask, if_set: Self, otherwise: Self) -> Self;

    #[inline(always)]
    fn zero() -> Self {
        Self::splat(0.0)
    }

    #[inline(always)]
    fn is_positive(self) -> Self::Mask {
        Self::zero().below(self)
    }

    /// An effective mass from its inverse: 0 where nothing can move.
    #[inline(always)]
    fn inverse_or_zero(self) -> Self {
        Self::pick(self.is_positive(), Self::splat(1.0) / self, Self::zero())
    }

    #[inline(always)]
    fn within(self, most: Self) -> Self {
        self.at_most(most).at_least(-most)
    }

    /// Makes zero what has overflowed or is NaN. The sign of a NaN differs between processors, so none is kept.
    #[inline(always)]
    fn flushed(self, limit: f32) -> Self {
        Self::pick(self.magnitude().below(Self::splat(limit)), self, Self::zero())
    }
}

impl Lanes for f32 {
    type Mask = bool;
    type Indices = [u32; 1];

    #[inline(always)]
    fn splat(value: f32) -> Self {
        value
    }

    #[inline(always)]
    fn indices(of_lane: impl Fn(usize) -> u32) -> [u32; 1] {
        [of_lane(0)]
    }

    #[inline(always)]
    fn gather(row_of_lane: impl Fn(usize) -> [f32; 4]) -> [Self; 4] {
        row_of_lane(0)
    }

    #[inline(always)]
    fn scatter(columns: [Self; 4], mut take: impl FnMut(usize, [f32; 4])) {
        take(0, columns);
    }

    #[inline(always)]
    fn root(self) -> Self {
        self.sqrt()
    }

    #[inline(always)]
    fn magnitude(self) -> Self {
        self.abs()
    }

    #[inline(always)]
    fn below(self, other: Self) -> bool {
        self < other
    }

    #[inline(always)]
    fn any(mask: bool) -> bool {
        mask
    }

    #[inline(always)]
    fn pick(mask: bool, if_set: Self, otherwise: Self) -> Self {
        if mask { if_set } else { otherwise }
    }
}

/// Lane by lane, which the compiler turns into whatever instructions give the scalar result for zeros and NaN.
impl Limit for f32x4 {
    #[inline(always)]
    fn at_most(self, other: Self) -> Self {
        let (a, b) = (self.to_array(), other.to_array());
        Self::from_array(from_fn(|lane| a[lane].at_most(b[lane])))
    }

    #[inline(always)]
    fn at_least(self, other: Self) -> Self {
        let (a, b) = (self.to_array(), other.to_array());
        Self::from_array(from_fn(|lane| a[lane].at_least(b[lane])))
    }
}

impl Lanes for f32x4 {
    type Mask = Self;
    type Indices = [u32; 4];

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self::from_array([value; 4])
    }

    #[inline(always)]
    fn indices(of_lane: impl Fn(usize) -> u32) -> [u32; 4] {
        [of_lane(0), of_lane(1), of_lane(2), of_lane(3)]
    }

    #[inline(always)]
    fn gather(row: impl Fn(usize) -> [f32; 4]) -> [Self; 4] {
        Self::transpose([
            Self::from_array(row(0)),
            Self::from_array(row(1)),
            Self::from_array(row(2)),
            Self::from_array(row(3)),
        ])
    }

    #[inline(always)]
    fn scatter(columns: [Self; 4], mut take: impl FnMut(usize, [f32; 4])) {
        let rows = Self::transpose(columns);
        take(0, rows[0].to_array());
        take(1, rows[1].to_array());
        take(2, rows[2].to_array());
        take(3, rows[3].to_array());
    }

    #[inline(always)]
    fn root(self) -> Self {
        self.sqrt()
    }

    #[inline(always)]
    fn magnitude(self) -> Self {
        self.abs()
    }

    #[inline(always)]
    fn below(self, other: Self) -> Self {
        self.simd_lt(other)
    }

    #[inline(always)]
    fn any(mask: Self) -> bool {
        mask.any()
    }

    #[inline(always)]
    fn pick(mask: Self, if_set: Self, otherwise: Self) -> Self {
        mask.bitselect(if_set, otherwise)
    }
}

/// A vector in each lane.
#[derive(Clone, Copy, Default)]
pub struct Vector<L> {
    pub x: L,
    pub y: L,
}

impl<L: Lanes> Vector<L> {
    #[inline(always)]
    pub fn new(x: L, y: L) -> Self {
        Self { x, y }
    }

    /// The cosine and sine of an angle, from the [5/4] Padé approximant p/q of the tangent of half of it. They are
    /// a unit vector for any angle, and good to 1e-6 up to 2 radians and 1e-4 up to half a turn.
    #[inline(always)]
    pub fn at_angle(angle: L) -> Self {
        let half = L::splat(0.5) * angle;
        let square = half * half;
        let p = half * (L::splat(945.0) + square * (square - L::splat(105.0)));
        let q = L::splat(945.0) + square * (L::splat(15.0) * square - L::splat(420.0));
        let norm = q * q + p * p;
        Self::new((q * q - p * p) / norm, (p + p) * q / norm)
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> L {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> L {
        self.x * other.y - self.y * other.x
    }

    /// Turned a quarter, from +x towards +y.
    #[inline(always)]
    pub fn perp(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// By the angle whose cosine and sine are given.
    #[inline(always)]
    pub fn turned(self, by: Self) -> Self {
        Self::new(by.x * self.x - by.y * self.y, by.y * self.x + by.x * self.y)
    }

    #[inline(always)]
    pub fn pick(mask: L::Mask, if_set: Self, otherwise: Self) -> Self {
        Self::new(L::pick(mask, if_set.x, otherwise.x), L::pick(mask, if_set.y, otherwise.y))
    }
}

impl<L: Lanes> Add for Vector<L> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl<L: Lanes> Sub for Vector<L> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl<L: Lanes> Mul<L> for Vector<L> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, scale: L) -> Self {
        Self::new(self.x * scale, self.y * scale)
    }
}
