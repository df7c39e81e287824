//! Going through a file's scans until the planes have all that they need.

use std::io::BufRead;

use super::bookmarks::Route;
use super::failure::Failure::{self, Declined};
use super::failure::Pause;
use super::frame::{BLOCK, Component, Frame};
use super::plane::{Holding, Plane};
use super::scan::Scan;
use super::segments::{Settings, Steps};
use super::stream::Stream;
use super::{progressive, sequential};

/// A file that has been read up to the data of its first scan.
pub(super) struct Reader<'a> {
    pub(super) stream: Stream<'a>,
    pub(super) frame: Frame,
    settings: Settings,
    /// That of the scan which comes next.
    header: Vec<u8>,
    /// Whether that first scan is the only one.
    pub(super) has_one_scan: bool,
}

impl<'a> Reader<'a> {
    pub(super) fn open(input: &'a mut dyn BufRead) -> Result<Self, Failure> {
        let mut stream = Stream::new(input);
        let (settings, frame, header) = Settings::read_start(&mut stream)?;
        let has_one_scan = !frame.is_progressive && header.first() == Some(&(frame.components.len() as u8));
        Ok(Self { stream, frame, settings, header, has_one_scan })
    }

    pub(super) fn steps_of(&self, component: Component) -> Result<Steps, Failure> {
        self.settings.steps.get(component.quantization_table).copied().flatten().ok_or(Declined("quantization table"))
    }

    pub(super) fn holding_for(&self, component: Component) -> Holding {
        match (self.has_one_scan, self.frame.is_progressive) {
            (true, _) => Holding::Latest(component.down),
            (_, false) => Holding::All,
            (_, true) => Holding::Progressive(self.frame.grid(component.across, component.down).0),
        }
    }

    /// If the file has one scan, `on_row` gets each row of MCUs, and has to take it out of the planes. Only such a
    /// file follows the `route`.
    pub(super) fn read(
        &mut self,
        planes: &mut [Plane],
        route: Option<Route<'_>>,
        pause: Pause<'_>,
        on_row: &mut dyn FnMut(usize, &mut [Plane]),
    ) -> Result<(), Failure> {
        planes.iter_mut().for_each(Plane::allocate);
        let mut route = route.filter(|_| self.has_one_scan);
        if let Some(Route { bookmarks, .. }) = &mut route {
            (bookmarks.header_bytes, bookmarks.row_height) = (self.stream.offset(), self.frame.mcu_down * BLOCK);
        }
        loop {
            let scan = Scan::parse(&self.header, &self.frame, &self.settings).ok_or(Declined("scan header"))?;
            if scan.components.iter().any(|&component| planes[component].needs(scan.band.clone())) {
                for &component in &scan.components {
                    let plane = &mut planes[component];
                    // A component has the table that is in force at its first scan.
                    if plane.missing_bits[0].is_none() {
                        plane.steps = self.steps_of(self.frame.components[component])?;
                    }
                    plane.expect(scan.band.clone(), scan.refines, scan.missing_bits)?;
                }
                if self.frame.is_progressive {
                    progressive::read(&scan, &mut self.stream, planes, pause)?;
                } else {
                    sequential::read(&scan, &mut self.stream, planes, route.as_mut(), |row, planes| {
                        if self.has_one_scan {
                            on_row(row, planes);
                        }
                        Ok(pause()?)
                    })?;
                }
            }
            if planes.iter().all(|plane| plane.lacking() == 0) {
                return Ok(());
            }
            match self.settings.read_to_scan(&mut self.stream)? {
                Some(header) => self.header = header,
                None if planes.iter().all(|plane| plane.missing_bits[0].is_some()) => return Ok(()),
                None => return Err(Declined("set of scans")),
            }
        }
    }

    /// Whether the segments and scans, whatever their data, lead to the marker that ends the picture.
    pub(super) fn reaches_end_marker(mut self) -> bool {
        loop {
            match self.settings.read_to_scan(&mut self.stream) {
                Ok(Some(_)) => {}
                ending => return ending.is_ok(),
            }
        }
    }
}
