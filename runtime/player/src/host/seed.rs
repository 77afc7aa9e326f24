//! The random seed of an exported game, which must differ from launch to launch.

use std::hash::{BuildHasher, RandomState};

/// A random seed of 32 bits, short enough to type after `--seed`.
pub fn fresh_seed() -> u64 {
    RandomState::new().hash_one(()) >> 32
}

#[cfg(test)]
mod tests {
    #[test]
    fn launches_differ() {
        let seeds = [(); 3].map(|()| super::fresh_seed());
        assert_ne!(seeds, [seeds[0]; 3]);
    }
}
