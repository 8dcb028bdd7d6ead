//! Least squares from sums of products, for several samples at once.

use super::triangle_index;
use crate::simd::opaque;

/// Systems solved side by side, one in each lane of a vector.
pub const SYSTEMS: usize = 8;

/// One element of each of the systems.
pub type Across = [f64; SYSTEMS];

/// A pivot this small a part of its diagonal element means that one column merely repeats the others.
const SINGULAR: f64 = 1e-6;

/// Sweeps the first `size` pivots of symmetric matrices, given as lower triangles with one row more than that.
///
/// `[G b; bᵀ s]` becomes `[−G⁻¹ G⁻¹b; · s − bᵀG⁻¹b]`: the inverse, the solution and the residual sum of squares.
/// Returns, for each system, whether `G` was sound. `scratch` has `2 × (size + 1)` elements.
#[inline(always)]
pub fn sweep(triangle: &mut [Across], size: usize, scratch: &mut [Across]) -> [bool; SYSTEMS] {
    let (diagonal, column) = scratch.split_at_mut(size + 1);
    for (k, original) in diagonal.iter_mut().enumerate() {
        *original = triangle[triangle_index(k, k)];
    }
    let mut sound = [true; SYSTEMS];
    for k in 0..size {
        for (i, element) in column.iter_mut().enumerate() {
            *element = triangle[triangle_index(i, k)];
        }
        let mut reciprocal = [0.0; SYSTEMS];
        for lane in 0..SYSTEMS {
            sound[lane] &= column[k][lane] > SINGULAR * diagonal[k][lane].abs();
            reciprocal[lane] = 1.0 / column[k][lane];
        }
        for i in 0..=size {
            let mut factor = column[i];
            for lane in 0..SYSTEMS {
                factor[lane] *= reciprocal[lane];
            }
            for (element, other) in triangle[triangle_index(i, 0)..][..=i].iter_mut().zip(&*column) {
                let mut updated = *element;
                for lane in 0..SYSTEMS {
                    updated[lane] -= factor[lane] * other[lane];
                }
                *element = opaque(updated);
            }
        }
        for (i, element) in column.iter().enumerate() {
            let mut swept = if i == k { [-1.0; SYSTEMS] } else { *element };
            for lane in 0..SYSTEMS {
                swept[lane] *= reciprocal[lane];
            }
            triangle[triangle_index(i, k)] = swept;
        }
    }
    sound
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_fitted_and_a_repeated_column_is_noticed() {
        // The points (0, 1), (1, 2) and (2, 5), with an intercept and a slope: y = 2/3 + 2x.
        let mut triangle = [3.0, 3.0, 5.0, 8.0, 12.0, 30.0].map(|element| [element; SYSTEMS]);
        triangle[2][1] = 3.0;
        let sound = sweep(&mut triangle, 2, &mut [[0.0; SYSTEMS]; 6]);
        assert_eq!(sound[..2], [true, false]);
        let expected = [-5.0 / 6.0, 0.5, -0.5, 2.0 / 3.0, 2.0, 2.0 / 3.0];
        for (actual, expected) in triangle.iter().zip(expected) {
            assert!((actual[0] - expected).abs() < 1e-12, "{} is not {expected}", actual[0]);
        }
    }
}
