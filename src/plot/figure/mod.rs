//! The map and the bars as SVG or PNG, for a paper or a slide.

mod bars;
mod map;
mod page;
mod png;

use std::io::{self, Write};

use super::{Bars, Groups, Map, Scene};
use crate::model::Report;

/// What a figure shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Figure {
    Map,
    Bars,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImageFormat {
    Svg,
    Png,
}

/// Writes a figure of a whole report, in the default view.
pub fn write(report: &Report, kind: Figure, image: ImageFormat, out: &mut dyn Write) -> io::Result<()> {
    match kind {
        Figure::Map => {
            let map = Map::new(report.clone());
            write_map(&map, &Scene::new(&map, None), image, out)
        }
        Figure::Bars => write_bars(report, &Bars::new(report, &Groups::new(report.samples())), image, out),
    }
}

/// Writes a map as it is set up, with a scene over it.
pub fn write_map(map: &Map, scene: &Scene, image: ImageFormat, out: &mut dyn Write) -> io::Result<()> {
    encode(&map::draw(map, scene), image, out)
}

pub fn write_bars(report: &Report, bars: &Bars, image: ImageFormat, out: &mut dyn Write) -> io::Result<()> {
    encode(&bars::draw(report, bars), image, out)
}

fn encode(svg: &str, image: ImageFormat, out: &mut dyn Write) -> io::Result<()> {
    match image {
        ImageFormat::Svg => out.write_all(svg.as_bytes()),
        ImageFormat::Png => out.write_all(&png::render(svg)?),
    }
}
