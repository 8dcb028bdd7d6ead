//! Arithmetic that knows nothing of files or panels.

mod simd;
mod simplex;

pub use simd::vectorized;
pub use simplex::Simplex;

/// Where element (a, b) of a symmetric matrix lies when its lower triangle is stored row by row.
pub fn triangle_index(a: usize, b: usize) -> usize {
    let (row, column) = (a.max(b), a.min(b));
    row * (row + 1) / 2 + column
}
