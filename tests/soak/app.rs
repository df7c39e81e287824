//! The app that the soak test abuses. It has a list of a changing folder, a table, a text view, a picture that zooms
//! and a menu bar. It opens and closes dialogs, takes posts from four threads, and panics if anything is lost, repeated,
//! stale or stalled. It winds down when its standard input ends.

mod dialogs;
mod editor;
mod photos;
mod posts;
mod records;
mod tally;

use std::cell::Cell;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::{Duration, Instant};

use rondo_loop::{Mode, RunLoop, Timer, sleep, timeout, unblock};
use rondo_ui::{
    App, Appearance, ImageLoader, Menu, MenuBar, PictureView, Size, Sizing, SplitView, Stack, Window, bind,
};

use crate::editor::Editor;
use crate::posts::Posters;
use crate::records::Records;
use crate::tally::{Action, Tally};

/// Far longer than any turn, even of a debug build on a machine that the posting threads keep busy.
const STALL: Duration = Duration::from_secs(2);
const WIND_DOWN: Duration = Duration::from_secs(20);

fn main() -> Result<(), rondo_ui::Error> {
    // A panic on any thread fails the test, also one that the library would contain.
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        report(panic);
        std::process::exit(101);
    }));
    let mut paths = std::env::args_os().skip(1).map(PathBuf::from);
    let (folder, large_picture) = paths.next().zip(paths.next()).expect("a folder and a picture");
    let (app, tally) = (App::new()?, Rc::new(Tally::new()));
    // Small, so that the cache is full long before memory is compared.
    ImageLoader::current().set_budget(2 << 20);
    // The clipboard's thread starts now, so that it does not pass for growth later.
    app.clipboard().set_text("Copied")?;

    let window = app.open_window("Soak", Size::new(800.0, 600.0))?;
    let (photos, rescans) = photos::folder_list(folder, tally.clone());
    let (records, replacements) = Records::new(tally.clone());
    let (editor, appends) = Editor::new(tally.clone());
    let picture = PictureView::new();
    picture.load(&large_picture);
    picture.on_zoom(bind!(&tally, |tally, scale| {
        assert!(scale.is_finite() && scale > 0.0, "the scale is {scale}");
        tally.count(Action::Zooms);
    }));

    // The test aims its input by these proportions.
    let grow = Sizing::Grow(1.0);
    let upper = SplitView::row().with(photos).with(&records.table);
    let lower = Stack::row().align(rondo_ui::Align::Stretch);
    let lower = lower.with_sized(&editor.view, grow).with_sized(&picture, grow).with_sized(&records.folders, grow);
    window
        .set_content(Stack::column().with(menu_bar(&window, &tally)).with_sized(&upper, grow).with_sized(lower, grow));
    let (panes, columns, table) = (upper.positions(), records.table.column_state(), records.table.clone());
    let restore = Timer::every(Duration::from_secs(3)).start(move |_| {
        upper.set_positions(&panes).unwrap();
        table.set_column_state(&columns);
    });

    let longest_gap = Rc::new(Cell::new(Duration::ZERO));
    let _watch = watch_for_stalls(longest_gap.clone());
    let (dialogs, posters) = (dialogs::open_at_random(window.clone(), tally.clone()), Posters::start());

    let quitter = app.clone();
    let wind_down = async move {
        unblock(|| std::io::stdin().lines().count()).await.unwrap();
        drop((dialogs, rescans, replacements, appends, restore));
        let posts = timeout(WIND_DOWN, posters.finish()).await.expect("posts were lost");
        let at_rest = async {
            while RunLoop::current().current_mode() != Some(Mode::DEFAULT)
                || !ImageLoader::current().is_idle()
                || !picture.is_sharp()
            {
                sleep(Duration::from_millis(50)).await;
            }
        };
        timeout(WIND_DOWN, at_rest).await.expect("a mode was left on the stack, or an image never finished");
        let images = ImageLoader::current().statistics().installs;
        println!("{posts} posts, {images} images; longest timer gap {:.0?}", longest_gap.get());
        assert!(posts > 0 && images > 0, "the soak left something out");
        tally.report();
        quitter.quit();
    };
    RunLoop::current().spawn(wind_down).detach();
    app.run()
}

fn menu_bar(window: &Window, tally: &Rc<Tally>) -> MenuBar {
    let choose = |appearance| {
        let tally = tally.clone();
        bind!(window, |window| {
            window.set_appearance(Some(appearance));
            tally.count(Action::BarCommands);
        })
    };
    let view = Menu::new().action("Light", choose(Appearance::Light)).action("Dark", choose(Appearance::Dark));
    MenuBar::new().menu("View", view).menu("Edit", Menu::editing(window))
}

fn watch_for_stalls(longest_gap: Rc<Cell<Duration>>) -> Timer {
    let mut last = Instant::now();
    Timer::every(Duration::from_millis(20)).start(move |_| {
        let gap = std::mem::replace(&mut last, Instant::now()).elapsed();
        assert!(gap < STALL, "a common timer stalled for {gap:?}");
        longest_gap.update(|longest| longest.max(gap));
    })
}
