//! Points counted into cells of two by four dots, the shape of a braille character.

use super::{Ink, Point, Viewport};

/// The lit dots of one cell: a bit for each, row by row from the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Dots(pub u8);

impl Dots {
    /// The index of the cell that holds a point, in a grid of this many columns and rows, and the point's dot in it.
    #[inline]
    pub fn locate(viewport: &Viewport, point: Point, [columns, rows]: [usize; 2]) -> Option<(usize, Self)> {
        let [x, y] = viewport.cell(point, [2 * columns, 4 * rows])?;
        Some((y / 4 * columns + x / 2, Self(1 << (y % 4 * 2 + x % 2))))
    }

    /// At most `most` of the dots, spread over the cell.
    fn thinned(self, most: usize) -> Self {
        let lit = [2, 5, 1, 6, 3, 4, 0, 7].map(|dot| self.0 & 1 << dot).into_iter().filter(|dot| *dot != 0);
        Self(lit.take(most).sum())
    }
}

/// What to draw in a cell that holds points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    pub dots: Dots,
    /// The ink of most of its points.
    pub ink: Ink,
    pub count: u32,
    /// The count on a logarithmic scale, on which the fullest cell has 1.
    pub density: f32,
}

/// A cloud of points, reduced to a grid.
#[derive(Clone, Debug)]
pub struct Raster {
    size: [usize; 2],
    spots: Vec<Option<Spot>>,
}

impl Raster {
    /// Each point comes with its index in `inks`.
    pub fn new(viewport: Viewport, size: [usize; 2], inks: &[Ink], points: impl Iterator<Item = (Point, u32)>) -> Self {
        let slots: Vec<u8> = inks.iter().map(|ink| ink.slot() as u8).collect();
        let mut slot_inks = [Ink::Plain; Ink::SLOTS];
        inks.iter().for_each(|ink| slot_inks[ink.slot()] = *ink);
        let mut cells = vec![(0_u8, [0_u32; Ink::SLOTS]); size[0] * size[1]];
        points.for_each(|(point, class)| {
            if let Some((cell, dot)) = Dots::locate(&viewport, point, size) {
                cells[cell].0 |= dot.0;
                cells[cell].1[usize::from(slots[class as usize])] += 1;
            }
        });
        let peak = cells.iter().map(|(_, counts)| counts.iter().sum::<u32>()).max().unwrap_or(0);
        let spot = |&(dots, counts): &(u8, [u32; Ink::SLOTS])| {
            let majority = (0..Ink::SLOTS).max_by_key(|&slot| counts[slot]).filter(|_| dots != 0)?;
            let count: u32 = counts.iter().sum();
            let density = (count as f32).ln_1p() / (peak as f32).ln_1p();
            // In a large cohort every dot near a cluster is hit, so the number that are lit shows the density instead.
            let dots = Dots(dots).thinned((8.0 * density).ceil() as usize);
            Some(Spot { dots, ink: slot_inks[majority], count, density })
        };
        Self { size, spots: cells.iter().map(|cell| if cell.0 == 0 { None } else { spot(cell) }).collect() }
    }

    /// Columns and rows.
    pub fn size(&self) -> [usize; 2] {
        self.size
    }

    /// Each cell that holds points, with its column and row.
    pub fn spots(&self) -> impl Iterator<Item = ([usize; 2], Spot)> {
        let columns = self.size[0];
        self.spots.iter().enumerate().filter_map(move |(cell, spot)| Some(([cell % columns, cell / columns], (*spot)?)))
    }

    /// Whether none of the cells around this one holds a point.
    pub fn is_isolated(&self, [column, row]: [usize; 2]) -> bool {
        let around = |at: usize, end: usize| at.saturating_sub(1)..(at + 2).min(end);
        let cells = around(row, self.size[1]).flat_map(|y| around(column, self.size[0]).map(move |x| (x, y)));
        cells.filter(|(x, y)| self.spots[y * self.size[0] + x].is_some()).count() == 1
    }
}

#[cfg(test)]
mod tests {
    use std::iter::repeat_n;

    use super::*;

    const VIEW: Viewport = Viewport { centre: [2.0, 0.5], size: [4.0, 1.0] };
    const INKS: [Ink; 2] = [Ink::Category(0), Ink::Category(1)];

    /// Points that hit every dot of one cell in turn.
    fn filling(column: u8, count: u32) -> impl Iterator<Item = (Point, u32)> {
        (0..count).map(move |i| ([f32::from(column) + 0.25 + (i % 2) as f32 / 2.0, 0.1 + (i / 2 % 4) as f32 / 4.0], 0))
    }

    #[test]
    fn a_cell_has_the_colour_of_its_majority_and_not_of_the_last_point() {
        let points = repeat_n(([0.5, 0.5], 0), 3).chain(repeat_n(([0.5, 0.5], 1), 2));
        let spots: Vec<_> = Raster::new(VIEW, [4, 1], &INKS, points).spots().map(|(_, s)| (s.ink, s.count)).collect();
        assert_eq!(spots, [(INKS[0], 5)]);
    }

    #[test]
    fn dots_show_density_and_keep_a_lone_point() {
        let raster = Raster::new(VIEW, [4, 1], &INKS, filling(0, 500_000).chain(filling(1, 100)).chain(filling(3, 1)));
        let lit: Vec<_> = raster.spots().map(|(at, spot)| (spot.dots.0.count_ones(), raster.is_isolated(at))).collect();
        assert_eq!(lit, [(8, false), (3, false), (1, true)]);
    }
}
