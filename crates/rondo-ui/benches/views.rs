//! What a window of many views costs, headless, with presenting included: all at first, and then for one changed label.

use std::time::{Duration, Instant};

use rondo_ui::testing::Harness;
use rondo_ui::{Label, Rect, ScrollAxes, ScrollView, Size, Sizing, Stack, TextStyle, View};

const ROUNDS: usize = 5;
const CHANGES: usize = 101;
const COLUMNS: usize = 100;
const CELL: Size = Size::new(36.0, 14.0);

/// Arranges the labels, and says how large their window is.
type Arrange = fn(&[Label]) -> (View, Size);

fn sheet_size(labels: &[Label]) -> Size {
    Size::new(CELL.width * COLUMNS as f64, CELL.height * (labels.len() / COLUMNS) as f64)
}

fn by_hand(labels: &[Label]) -> (View, Size) {
    let sheet = View::new();
    for (index, label) in labels.iter().enumerate() {
        let (x, y) = ((index % COLUMNS) as f64 * CELL.width, (index / COLUMNS) as f64 * CELL.height);
        sheet.place(label, move |_| Rect::at((x, y).into(), CELL));
    }
    (sheet, sheet_size(labels))
}

fn rows(labels: &[Label], sizing: Sizing) -> (View, Size) {
    let row = |labels: &[Label]| labels.iter().fold(Stack::row(), |row, label| row.with_sized(label, sizing));
    (labels.chunks(COLUMNS).map(row).fold(Stack::column(), Stack::with).as_ref().clone(), sheet_size(labels))
}

fn one_column(labels: &[Label]) -> (View, Size) {
    let column = labels.iter().fold(Stack::column(), Stack::with);
    (ScrollView::new(column, ScrollAxes::Vertical).as_ref().clone(), Size::new(1280.0, 800.0))
}

fn time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

fn median(times: impl Iterator<Item = Duration>) -> f64 {
    let mut times: Vec<_> = times.collect();
    times.sort_unstable();
    times[times.len() / 2].as_secs_f64() * 1e3
}

struct Round {
    first_frame: Duration,
    changes: Vec<Duration>,
    damage_stayed_inside: bool,
}

fn round(harness: &Harness, arrange: Arrange, count: usize) -> Round {
    let labels: Vec<_> =
        (0..count).map(|index| Label::styled((index % 10_000).to_string(), TextStyle::new().size(11.0))).collect();
    let (content, size) = arrange(&labels);
    let window = harness.show(View::new(), size);
    harness.advance(Duration::from_millis(20));
    let first_frame = time(|| {
        window.set_content(&content);
        harness.next_frame();
    });
    let (window_frame, mut damage_stayed_inside) = (Rect::at((0.0, 0.0).into(), size), true);
    let in_sight: Vec<_> =
        labels.iter().filter(|label| window_frame.contains(label.frame_in_window().center())).collect();
    let mut random = fastrand::Rng::with_seed(1);
    let change = |_| {
        let (label, text) =
            (in_sight[random.usize(..in_sight.len())], "x".repeat(random.usize(1..4)) + &random.u8(..10).to_string());
        harness.advance(Duration::from_millis(20));
        let taken = time(|| {
            label.set_text(text);
            harness.next_frame();
        });
        let frame = label.frame_in_window();
        let inside = |rect: &Rect| {
            frame.contains(rect.origin()) && rect.right() <= frame.right() && rect.bottom() <= frame.bottom()
        };
        damage_stayed_inside &= window.damage().iter().all(inside);
        taken
    };
    let changes = (0..CHANGES).map(change).collect();
    window.close();
    Round { first_frame, changes, damage_stayed_inside }
}

fn main() {
    let harness = Harness::new();
    let arrangements: [(&str, Arrange); 4] = [
        ("flat, placed by hand", by_hand),
        ("flat, one scrolling column", one_column),
        ("nested, rows of equal cells", |labels| rows(labels, Sizing::Grow(1.0))),
        ("nested, cells that fit their text", |labels| rows(labels, Sizing::Fit)),
    ];
    println!("{:34} {:>9} {:>9} {:>6} {:>10} {:>7}  damage", "", "1,000", "10,000", "ratio", "one label", "share");
    for (name, arrange) in arrangements {
        let rounds: Vec<_> = (0..ROUNDS).map(|_| [1000, 10_000].map(|count| round(&harness, arrange, count))).collect();
        let [few, many] = [0, 1].map(|index| median(rounds.iter().map(|pair| pair[index].first_frame)));
        let one = median(rounds.iter().flat_map(|[_, many]| many.changes.iter().copied()));
        let damage =
            if rounds.iter().all(|[_, many]| many.damage_stayed_inside) { "its own" } else { "neighbours too" };
        println!(
            "{name:34} {few:6.1} ms {many:6.1} ms {:6.1} {one:7.3} ms {:6.2}%  {damage}",
            many / few,
            100.0 * one / many
        );
    }
}
