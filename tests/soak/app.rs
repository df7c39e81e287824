//! The app that the soak test abuses. It lists a changing folder, opens and closes dialogs, takes posts from four
//! threads, and panics if anything is lost, repeated or stalled. It winds down when its standard input ends.

mod posts;

use std::cell::{Cell, RefCell};
use std::path::PathBuf;
use std::rc::Rc;
use std::time::{Duration, Instant};

use rondo_loop::{Mode, RunLoop, Timer, sleep, timeout, unblock};
use rondo_ui::{
    App, Dialog, ImageLoader, ImageView, Label, ListView, Rect, SelectionMode, Size, Stack, TextField, View, Window,
};

use crate::posts::Posters;

/// Far longer than any turn, even of a debug build on a machine that the posting threads keep busy.
const STALL: Duration = Duration::from_secs(2);
const WIND_DOWN: Duration = Duration::from_secs(20);
const MAX_DIALOGS: u32 = 2;

struct Row(View, ImageView, Label);

impl AsRef<View> for Row {
    fn as_ref(&self) -> &View {
        &self.0
    }
}

#[derive(Default)]
struct Tally {
    gestures: Cell<u64>,
    dialogs: Cell<u64>,
    open_dialogs: Cell<u32>,
    longest_gap: Cell<Duration>,
}

fn main() -> Result<(), rondo_ui::Error> {
    // A panic on any thread fails the test, also one that the library would contain.
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        report(panic);
        std::process::exit(101);
    }));
    let folder = PathBuf::from(std::env::args_os().nth(1).expect("a folder"));
    let (app, tally) = (App::new()?, Rc::new(Tally::default()));
    // Small, so that the cache is full long before memory is compared.
    ImageLoader::current().set_budget(2 << 20);
    let window = app.open_window("Soak", Size::new(800.0, 600.0))?;
    let (list, rescans) = folder_list(folder, &tally);
    window.set_content(&list);
    let (dialogs, posters, _watch) =
        (open_dialogs(window, tally.clone()), Posters::start(), watch_for_stalls(tally.clone()));

    let quitter = app.clone();
    let wind_down = async move {
        unblock(|| std::io::stdin().lines().count()).await.unwrap();
        drop((dialogs, rescans));
        let posts = timeout(WIND_DOWN, posters.finish()).await.expect("posts were lost");
        let at_rest = async {
            while RunLoop::current().current_mode() != Some(Mode::DEFAULT) || !ImageLoader::current().is_idle() {
                sleep(Duration::from_millis(50)).await;
            }
        };
        timeout(WIND_DOWN, at_rest).await.expect("a mode was left on the stack, or an image never finished");
        let (gestures, dialogs, images) =
            (tally.gestures.get(), tally.dialogs.get(), ImageLoader::current().statistics().installs);
        println!(
            "{posts} posts, {gestures} gestures, {dialogs} dialogs, {images} images; longest timer gap {:.0?}",
            tally.longest_gap.get()
        );
        assert!(posts > 0 && gestures > 0 && dialogs > 0 && images > 0, "the soak left something out");
        quitter.quit();
    };
    RunLoop::current().spawn(wind_down).detach();
    app.run()
}

fn folder_list(folder: PathBuf, tally: &Rc<Tally>) -> (ListView<Row>, Timer) {
    let list = ListView::new(|| {
        let row = Row(View::new(), ImageView::new(), Label::default());
        row.0.place(&row.1, |row| Rect::new(4.0, 4.0, row.width / 8.0, 52.0));
        row.0.place(&row.2, |row| row.split_left(row.width / 6.0).1);
        row
    });
    let files = Rc::new(RefCell::new(Vec::<PathBuf>::new()));
    let (shown, keys, tally, rescanned) = (files.clone(), files.clone(), tally.clone(), list.clone());
    list.set_row_height(60.0);
    list.set_rows(0, move |Row(_, image, name), row| {
        image.load(&shown.borrow()[row]);
        name.set_text(shown.borrow()[row].to_string_lossy());
    });
    list.set_row_keys(move |row| keys.borrow()[row].clone());
    list.set_selection_mode(SelectionMode::Multiple);
    list.on_scroll_begin(move || tally.gestures.update(|count| count + 1));
    let rescan = Timer::every(Duration::from_millis(300)).start(move |_| {
        files.replace(folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect());
        files.borrow_mut().sort();
        rescanned.reload_all(files.borrow().len());
    });
    (list, rescan)
}

/// Now and then opens a dialog, by a nested run or awaited. The random input may close it before its time is up.
fn open_dialogs(window: Window, tally: Rc<Tally>) -> Timer {
    let mut random = fastrand::Rng::with_seed(7);
    Timer::every(Duration::from_millis(400)).start(move |_| {
        let odds = if tally.open_dialogs.get() > 0 { 2 } else { 6 };
        if tally.open_dialogs.get() == MAX_DIALOGS || random.u8(..odds) > 0 {
            return;
        }
        let rows = ListView::new(Label::default);
        rows.set_rows(500, |label, row| label.set_text(row.to_string()));
        let content =
            Stack::column().padding(12.0).with(TextField::new()).with_sized(rows, rondo_ui::Sizing::Grow(1.0));
        let dialog = Dialog::<()>::new(content).width(400.0).height(300.0);
        let handle = dialog.handle();
        Timer::after(Duration::from_millis(random.u64(..900))).start_once(move || handle.answer(())).detach();
        tally.dialogs.update(|count| count + 1);
        tally.open_dialogs.update(|count| count + 1);
        let (window, tally, nests) = (window.clone(), tally.clone(), random.bool());
        let show = async move {
            _ = if nests { dialog.run_modal(&window) } else { dialog.show(&window).await };
            tally.open_dialogs.update(|count| count - 1);
        };
        RunLoop::current().spawn(show).detach();
    })
}

fn watch_for_stalls(tally: Rc<Tally>) -> Timer {
    let mut last = Instant::now();
    Timer::every(Duration::from_millis(20)).start(move |_| {
        let gap = std::mem::replace(&mut last, Instant::now()).elapsed();
        assert!(gap < STALL, "a common timer stalled for {gap:?}");
        tally.longest_gap.update(|longest| longest.max(gap));
    })
}
