//! Recording turns and callbacks for Perfetto.

use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::rc::Rc;
use std::time::{Duration, Instant};
use std::{fmt, process, thread};

use crate::api::run_loop::RunLoop;
use crate::engine::monitor::{Callback, Listener, Span};
use crate::vocabulary::callout::Callout;

/// Records the turns and callbacks of this thread's loop, for viewing on a timeline at <https://ui.perfetto.dev>.
///
/// A trace keeps the latest events until it is dropped. It measures real time, even under a
/// [`VirtualClock`](crate::VirtualClock).
///
/// ```
/// use rondo_loop::{RunLoop, Timer, Trace};
///
/// let trace = Trace::start();
/// let _timer = Timer::after(std::time::Duration::ZERO).label("blink").start_once(|| ());
/// RunLoop::current().run();
///
/// let mut json = Vec::new();
/// trace.write_json(&mut json)?;
/// assert!(String::from_utf8_lossy(&json).contains(r#""name":"blink""#));
/// # Ok::<(), std::io::Error>(())
/// ```
#[must_use = "dropping a trace ends it and discards what it recorded"]
pub struct Trace {
    run_loop: RunLoop,
    recorder: Rc<Recorder>,
}

impl Trace {
    /// How many events [`start`](Self::start) keeps. They take about 25 MB.
    pub const DEFAULT_CAPACITY: usize = 1 << 18;

    /// Starts recording with the [default capacity](Self::DEFAULT_CAPACITY).
    pub fn start() -> Self {
        Self::with_capacity(Self::DEFAULT_CAPACITY)
    }

    /// Starts recording, and keeps the latest `capacity` events. Memory is taken as it is needed.
    pub fn with_capacity(capacity: usize) -> Self {
        let (open, done, dropped) = Default::default();
        let (run_loop, recorder) =
            (RunLoop::current(), Rc::new(Recorder { epoch: Instant::now(), capacity, open, done, dropped }));
        run_loop.0.monitor.add(recorder.clone());
        Self { run_loop, recorder }
    }

    /// Returns how many old events have been discarded to stay within the capacity.
    pub fn dropped_events(&self) -> u64 {
        self.recorder.dropped.get()
    }

    /// Writes what has been recorded as Chrome trace JSON, which <https://ui.perfetto.dev> opens. Turns and callbacks
    /// in progress are shown as ending now. Recording goes on.
    ///
    /// # Errors
    /// Those of `writer`.
    pub fn write_json(&self, writer: impl Write) -> io::Result<()> {
        let (events, mut writer) = (self.recorder.snapshot(), BufWriter::new(writer));
        let (dropped, pid, thread) = (self.dropped_events(), process::id(), thread::current());
        let (owner, name) = (format!(r#""pid":{pid},"tid":{THREAD}"#), Quoted(thread.name().unwrap_or("run loop")));
        write!(writer, r#"{{"otherData":{{"dropped_events":{dropped}}},"traceEvents":["#)?;
        write!(writer, r#"{{"name":"thread_name","ph":"M",{owner},"args":{{"name":{name}}}}}"#)?;
        for event in events.iter().filter_map(|event| event.to_json(&owner)) {
            write!(writer, ",\n{event}")?;
        }
        writeln!(writer, "]}}")?;
        writer.flush()
    }

    /// Writes the trace to a file, which it creates or replaces. See [`write_json`](Self::write_json).
    ///
    /// # Errors
    /// The file cannot be created or written.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        self.write_json(File::create(path)?)
    }
}

impl Drop for Trace {
    fn drop(&mut self) {
        self.run_loop.0.monitor.remove(&self.recorder);
    }
}

impl fmt::Debug for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Trace").field("events", &self.recorder.done.borrow().len()).finish_non_exhaustive()
    }
}

/// A trace holds one thread.
const THREAD: u32 = 1;

/// Times are since the recorder's epoch.
#[derive(Clone)]
struct Event {
    span: Span,
    start: Duration,
    end: Duration,
    slept: Duration,
    depth: usize,
}

impl Event {
    /// `owner` is the fields that name the process and the thread.
    fn to_json(&self, owner: &str) -> Option<String> {
        let micros = |time: Duration| time.as_nanos() as f64 / 1000.0;
        let (name, kind, mode, more) = match &self.span {
            Span::Sleep => return None,
            Span::Turn(mode) => {
                ("turn".into(), "turn", Some(*mode), format!(r#","slept_us":{:?}"#, micros(self.slept)))
            }
            Span::Callback(Callback { callout, label, mode }) => {
                let more = match callout {
                    Callout::Observer(activity) => format!(r#","activity":{}"#, Quoted(&activity.to_string())),
                    _ => String::new(),
                };
                (label.to_string(), callout.kind(), *mode, more)
            }
        };
        let (name, mode) = (Quoted(&name), mode.map_or("null".into(), |mode| Quoted(mode.name()).to_string()));
        let (ts, dur) = (micros(self.start), micros(self.end - self.start));
        Some(format!(
            r#"{{"name":{name},"cat":"{kind}","ph":"X","ts":{ts:?},"dur":{dur:?},{owner},"args":{{"mode":{mode}{more}}}}}"#
        ))
    }
}

/// A JSON string. A library for this alone would be built by every program that uses the loop.
struct Quoted<'a>(&'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("\"")?;
        self.0.chars().try_for_each(|character| match character {
            '"' | '\\' => write!(f, "\\{character}"),
            ..' ' => write!(f, "\\u{:04x}", u32::from(character)),
            _ => write!(f, "{character}"),
        })?;
        f.write_str("\"")
    }
}

struct Recorder {
    epoch: Instant,
    capacity: usize,
    /// Outermost first.
    open: RefCell<Vec<Event>>,
    /// By when they ended.
    done: RefCell<VecDeque<Event>>,
    dropped: Cell<u64>,
}

impl Recorder {
    /// Every event by its start, and an outer one before those in it.
    fn snapshot(&self) -> Vec<Event> {
        let (end, open) = (self.epoch.elapsed(), self.open.borrow());
        let open = open.iter().map(|event| Event { end, ..event.clone() });
        let mut events: Vec<_> = self.done.borrow().iter().cloned().chain(open).collect();
        events.sort_by_key(|event| (event.start, Reverse(event.end), event.depth));
        events
    }
}

impl Listener for Recorder {
    fn begin(&self, span: &Span) {
        let (mut open, start) = (self.open.borrow_mut(), self.epoch.elapsed());
        let depth = open.len();
        open.push(Event { span: span.clone(), start, end: start, slept: Duration::ZERO, depth });
    }

    fn end(&self) {
        let (mut open, mut done) = (self.open.borrow_mut(), self.done.borrow_mut());
        let Some(event) = open.pop().map(|event| Event { end: self.epoch.elapsed(), ..event }) else { return };
        if let Span::Sleep = event.span {
            return open.last_mut().into_iter().for_each(|turn| turn.slept += event.end - event.start);
        }
        if done.len() == self.capacity {
            done.pop_front();
            self.dropped.update(|dropped| dropped + 1);
        }
        if self.capacity > 0 {
            done.push_back(event);
        }
    }
}
