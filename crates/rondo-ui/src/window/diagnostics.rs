//! The overlay that shows what a window's frames cost and what they repaint.
//!
//! It is painted over the finished frame instead of being a view. So it takes no input, and its own changes are never
//! mistaken for the content's.

use std::collections::VecDeque;
use std::rc::Rc;
use std::time::{Duration, Instant};

use rondo_images::ImageLoader;
use rondo_loop::{Mode, RunLoop, Timer};

use crate::color::Color;
use crate::geometry::{PixelSize, Rect};
use crate::paint::{Canvas, Damage, DisplayList};
use crate::pixels::PixelRect;
use crate::text::{TextAlignment, TextLayout, TextStyle};
use crate::tree::WindowContext;

const REFRESH: Duration = Duration::from_millis(250);
const FLASH_TIME: Duration = Duration::from_millis(200);
const MAX_FLASHES: usize = 64;
const FLASH: Color = Color::hex(0xFF2D95);

const GRAPH_FRAMES: usize = 110;
const BAR_WIDTH: f64 = 2.0;
const GRAPH_HEIGHT: f64 = 48.0;
const LINE_HEIGHT: f64 = 17.0;
const PADDING: f64 = 10.0;
const MARGIN: f64 = 18.0;
const TEXT: TextStyle = TextStyle::new().size(12.0).color(Color::WHITE);

pub(super) struct Diagnostics {
    /// How long the commits of the last frames took, oldest first.
    frame_times: VecDeque<Duration>,
    /// `None` for a frame in which only the overlay changes, which does not count.
    commit_began: Option<Instant>,
    flashes: VecDeque<(Instant, PixelRect)>,
    /// When the loop's turns were last counted, and how many there had been.
    counted: (Instant, u64),
    turns_per_second: f64,
    drawing: DisplayList,
    /// The rectangles that `drawing` covers.
    covered: Vec<PixelRect>,
    _refresh: Timer,
}

impl Diagnostics {
    pub(super) fn new(context: &Rc<WindowContext>) -> Self {
        let (run_loop, clock) = (RunLoop::current(), context.clock.clone());
        let (frame_times, commit_began, flashes, turns_per_second, drawing, covered) = Default::default();
        let _refresh = Timer::every(REFRESH).label("diagnostics").start(move |_| clock.request_commit());
        let counted = (run_loop.now(), run_loop.turn_count());
        Self { frame_times, commit_began, flashes, counted, turns_per_second, drawing, covered, _refresh }
    }

    pub(super) fn drawing(&self) -> &DisplayList {
        &self.drawing
    }

    pub(super) fn begin_commit(&mut self) {
        self.commit_began = Some(RunLoop::current().now());
    }

    pub(super) fn end_commit(&mut self) {
        self.frame_times.extend(self.commit_began.take().map(|began| RunLoop::current().now() - began));
        self.frame_times.drain(..self.frame_times.len().saturating_sub(GRAPH_FRAMES));
    }

    /// Draws the overlay for a frame with `damage`, and adds its own old and new pixels to that.
    pub(super) fn annotate(&mut self, damage: &mut Damage, context: &WindowContext, size: PixelSize) {
        let (run_loop, scale) = (RunLoop::current(), context.scale.get());
        let now = run_loop.now();
        self.commit_began.take_if(|_| damage.is_empty());
        self.flashes.retain(|&(start, _)| now < start + FLASH_TIME);
        self.flashes.extend(damage.repaint.rects().map(|rect| (now, rect)));
        self.flashes.drain(..self.flashes.len().saturating_sub(MAX_FLASHES));
        if now >= self.counted.0 + 2 * REFRESH {
            let (then, turns) = std::mem::replace(&mut self.counted, (now, run_loop.turn_count()));
            self.turns_per_second = (self.counted.1 - turns) as f64 / (now - then).as_secs_f64();
        }

        let mut drawing = DisplayList::default();
        let mut canvas = Canvas::new(&mut drawing, size, scale, context.appearance.get());
        for &(start, rect) in &self.flashes {
            let left = 1.0 - (now - start).div_duration_f64(FLASH_TIME);
            canvas.fill_rect(scale.logical_rect(rect), FLASH.with_alpha(0.25 * left * left));
        }
        let panel = self.draw_panel(&mut canvas, context.clock.interval(), context.modes.top());
        self.drawing = drawing;

        let covered = self.flashes.iter().map(|&(_, rect)| rect).chain([scale.snap_rect(panel)]).collect();
        let old = std::mem::replace(&mut self.covered, covered);
        let touched = damage.carry(old).into_iter().chain(self.covered.iter().copied());
        damage.repaint.extend(touched.map(|rect| rect.intersection(PixelRect::of(size))));
    }

    /// Returns the panel's frame, in the window's bottom right corner.
    fn draw_panel(&self, canvas: &mut Canvas<'_>, interval: Duration, mode: Mode) -> Rect {
        let images = ImageLoader::current().statistics();
        let milliseconds = |time: Option<&Duration>| time.map_or(0.0, |time| time.as_secs_f64() * 1e3);
        let (last, longest) = (milliseconds(self.frame_times.back()), milliseconds(self.frame_times.iter().max()));
        let lines = [
            ("Frame", format!("{last:.2} ms, longest {longest:.1}")),
            ("Mode", mode.to_string()),
            ("Turns", format!("{:.0} a second", self.turns_per_second)),
            (
                "Slicer",
                format!("{} waiting, {} loading", images.waiting_installs, images.jobs - images.waiting_installs),
            ),
            (
                "Image cache",
                format!("{:.1} of {} MiB", images.cached_bytes as f64 / 1048576.0, images.budget_bytes >> 20),
            ),
        ];
        let width = GRAPH_FRAMES as f64 * BAR_WIDTH + 2.0 * PADDING;
        let height = GRAPH_HEIGHT + lines.len() as f64 * LINE_HEIGHT + 2.5 * PADDING;
        let panel =
            Rect::new(canvas.bounds().width - width - MARGIN, canvas.bounds().height - height - MARGIN, width, height);
        canvas.fill_rounded_rect(panel, 8.0, Color::hex(0x111318).with_alpha(0.92));

        let (graph, below) = panel.inset(PADDING, PADDING).split_top(GRAPH_HEIGHT);
        self.draw_graph(canvas, graph, interval);
        let mut rest = below.split_top(PADDING / 2.0).1;
        for (name, value) in lines {
            let line;
            (line, rest) = rest.split_top(LINE_HEIGHT);
            let mut value = TextLayout::new(value, TEXT);
            value.set_alignment(TextAlignment::End);
            canvas.draw_text(&TextLayout::new(name, TEXT.color(Color::WHITE.with_alpha(0.6))), line);
            canvas.draw_text(&value, line);
        }
        panel
    }

    /// A bar reaches the top at one refresh. Its height goes by the square root, so that cheap frames still differ.
    fn draw_graph(&self, canvas: &mut Canvas<'_>, graph: Rect, interval: Duration) {
        canvas.fill_rect(graph, Color::WHITE.with_alpha(0.08));
        for (age, time) in self.frame_times.iter().rev().enumerate() {
            let share = time.div_duration_f64(interval);
            let height = (share.sqrt() * graph.height).clamp(1.0, graph.height);
            let color = match share {
                ..0.5 => 0x4ADE80,
                ..1.0 => 0xFACC15,
                _ => 0xF87171,
            };
            let left = graph.right() - (age + 1) as f64 * BAR_WIDTH;
            canvas.fill_rect(Rect::new(left, graph.bottom() - height, BAR_WIDTH, height), Color::hex(color));
        }
    }
}
