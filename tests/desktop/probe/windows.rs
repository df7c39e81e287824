//! A window that is placed by command, animates on request, and asks the desktop for its services.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use rondo_loop::{JoinHandle, RunLoop, Timer};
use rondo_ui::{App, Bitmap, Error, FileDialog, PixelSize, Point, ProgressBar, Window};

/// The argument is the window's geometry. The scene ends by printing the one that it closed with.
pub(crate) fn run(arguments: &[String]) -> Result<(), Error> {
    let (app, bar) = (App::new()?, ProgressBar::new());
    app.set_id("org.example.Probe")?;
    app.set_icon(&Bitmap::new(PixelSize::new(2, 1), vec![0xFF11_2233, 0x8080_0000]))?;
    let window = app.open_window_at("Placed", arguments[0].parse()?)?;
    window.set_content(&bar);
    window.on_close(rondo_ui::bind(&window, |window: &Window| println!("closed as {}", window.geometry())));
    let (resized, errand, handle) = (Rc::new(Cell::new(None)), Errand::default(), app.clone());
    let note = resized.clone();
    window.on_resize(move |size| note.set(Some(size)));
    crate::on_command(move |line| {
        let (command, rest) = line.split_once(' ').unwrap_or((line, ""));
        let dialog = || FileDialog::new().title("Choose").filter("Text", ["txt"]).folder(rest).file_name("new.txt");
        match command {
            "geometry" => println!("{}", window.geometry()),
            "size" => println!("{}x{}", window.size().width, window.size().height),
            "resized" => println!("{}", resized.get() == Some(window.size())),
            "seen" => println!("visible {}, minimized {}", window.is_visible(), window.is_minimized()),
            "commits" => println!("{}", window.commits()),
            "hertz" => println!("{:.0}", window.refresh_interval().as_secs_f64().recip()),
            "outcome" => println!("{}", errand.outcome.borrow()),
            "ticks" => println!("{}", errand.ticks.get() >= 10),
            "animate" => bar.set_indeterminate(),
            "move" => window.set_position(Point::new(300.0, 200.0)).unwrap(),
            "maximize" => window.set_maximized(rest == "on"),
            "fill" => window.set_full_screen(rest == "on"),
            "minimize" => window.minimize(),
            "raise" => window.raise(),
            "open" => errand.start(dialog().open_file(&window)),
            "open-many" => errand.start(dialog().open_files(&window)),
            "save" => errand.start(dialog().save_file(&window)),
            "folder" => errand.start(dialog().pick_folder(&window)),
            "url" => errand.start(handle.open_url(rest)),
            "give-up" => drop(errand.task.take()),
            _ => panic!("there is no command {command:?}"),
        }
    });
    app.run()
}

/// Prints what comes of making an app on another thread, and then on this one.
pub(crate) fn connect() -> Result<(), Error> {
    let outcome = || App::new().map_or_else(|error| error.to_string(), |_| "connected".into());
    println!("{}", std::thread::Builder::new().name("main".into()).spawn(outcome).unwrap().join().unwrap());
    println!("{}", outcome());
    Ok(())
}

/// The latest future that a command started.
#[derive(Default)]
struct Errand {
    task: Cell<Option<JoinHandle<()>>>,
    outcome: Rc<RefCell<String>>,
    /// How often a timer has fired while it was under way.
    ticks: Rc<Cell<u32>>,
}

impl Errand {
    fn start(&self, future: impl Future<Output: std::fmt::Debug> + 'static) {
        let (outcome, ticks) = (self.outcome.clone(), self.ticks.clone());
        outcome.take();
        ticks.set(0);
        self.task.set(Some(RunLoop::current().spawn(async move {
            let _timer = Timer::every(Duration::from_millis(20)).start(move |_| ticks.update(|ticks| ticks + 1));
            let result = future.await;
            outcome.replace(format!("{result:?}"));
        })));
    }
}
