//! The bars as a figure.

use super::page::{CHARACTER, GREY, Page, Path, width_of};
use crate::model::Report;
use crate::plot::{Bars, Ink, Slot, shortened};

const LEFT: f32 = 64.0;
const WIDTH: usize = 1000;
const GAP: usize = 4;

pub fn draw(report: &Report, bars: &Bars) -> String {
    let slots = bars.layout(WIDTH, CHARACTER[1] as usize, GAP);
    let name = |slot: &Slot| shortened(&bars.stacks[slot.stack].name, 24);
    let lie_level = slots.iter().all(|slot| width_of(&name(slot)) <= slot.columns.len() as f32);
    let name_height = if lie_level { 14.0 } else { slots.iter().map(|slot| width_of(&name(slot))).fold(0.0, f32::max) };
    let bands = slots.last().map_or(1, |slot| slot.band + 1);
    let height = if bands == 1 { 280.0 } else { 160.0 };
    let keys = legend(report);
    let top = |band: usize| keys[keys.len() - 1].1[1] + 26.0 + band as f32 * (height + name_height + 32.0);
    let mut page = Page::new([LEFT + WIDTH as f32 + 20.0, (top(bands) + 16.0).ceil()], "Admixture proportions");
    for (parent, (name, [x, y])) in keys.iter().enumerate() {
        page.fill(Path::default().rectangle([*x, y - 7.0], [14.0; 2]), Ink::category(parent).hex(), &[]);
        page.text([x + 20.0, *y], "start", Ink::Plain.hex(), name, &[]);
    }
    for band in 0..bands {
        for percent in [0_u8, 25, 50, 75, 100] {
            let y = top(band) + height * (1.0 - f32::from(percent) / 100.0);
            page.stroke(Path::default().through([[LEFT - 8.0, y], [LEFT - 3.0, y]]), GREY, 1.0, &[]);
            page.text([LEFT - 12.0, y], "end", GREY, &format!("{percent}%"), &[]);
        }
    }
    for slot in &slots {
        let (left, width, bottom) =
            (LEFT + slot.columns.start as f32, slot.columns.len() as f32, top(slot.band) + height);
        let stack = &bars.stacks[slot.stack];
        let columns = stack.samples.len().min(slot.columns.len());
        let shares: Vec<_> = (0..columns).map(|column| stack.column(report, column, columns)).collect();
        // Each parent's shape reaches down to the base and the earlier ones cover it, which leaves no seams.
        for parent in (0..report.parents().len()).rev() {
            let steps = shares.iter().enumerate().flat_map(|(column, shares)| {
                let y = bottom - height * shares[..=parent].iter().sum::<f32>();
                [column, column + 1].map(|edge| [left + width * edge as f32 / columns as f32, y])
            });
            let outline = steps.chain([[left + width, bottom], [left, bottom]]);
            page.fill(
                Path::default().polygon(outline),
                Ink::category(parent).hex(),
                &[("shape-rendering", &"crispEdges")],
            );
        }
        if lie_level {
            page.text([left + width / 2.0, bottom + 15.0], "middle", Ink::Plain.hex(), &name(slot), &[]);
        } else {
            page.upright_text([left + width / 2.0, bottom + 6.0], "end", &name(slot));
        }
    }
    page.caption([LEFT, top(bands)], report, bars.stacks.iter().map(|stack| stack.samples.len()).sum());
    page.finish()
}

/// Each parent's name, with its place in rows across the top.
fn legend(report: &Report) -> Vec<(String, [f32; 2])> {
    let mut next = [LEFT, 20.0];
    let place = |name: &str| {
        let name = shortened(name, 40);
        let width = 40.0 + width_of(&name);
        let at = if next[0] + width > LEFT + WIDTH as f32 { [LEFT, next[1] + 22.0] } else { next };
        next = [at[0] + width, at[1]];
        (name, at)
    };
    report.parents().map(place).collect()
}
