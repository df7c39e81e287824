//! Plays a scenario through the public API, on the virtual clock.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::time::Instant;

use rondo_loop::{Mode, Modes, Observer, Port, RunLoop, RunResult, Source, Timer, VirtualClock};

use crate::scenario::{ACTIVITIES, Action, Declaration, Reaction, Scenario};

/// A loop that has gone astray may print without end.
const LONGEST_TRACE: usize = 1_000_000;

enum Item {
    Timer(Timer),
    Source(Source),
    Port(Port),
    Observer(Observer),
}

/// Calls a method that every kind of item has.
macro_rules! on_any {
    ($item:expr, $method:ident($($argument:expr)?)) => {
        match $item {
            Item::Timer(timer) => timer.$method($($argument)?),
            Item::Source(source) => source.$method($($argument)?),
            Item::Port(port) => port.$method($($argument)?),
            Item::Observer(observer) => observer.$method($($argument)?),
        }
    };
}

struct Player {
    run_loop: RunLoop,
    clock: VirtualClock,
    start: Instant,
    reactions: Vec<Reaction>,
    items: OnceCell<HashMap<String, Item>>,
    calls: RefCell<HashMap<String, u32>>,
    /// The `schedule` and `cancel` lines of the action in progress.
    hook_lines: RefCell<Vec<String>>,
    trace: RefCell<Vec<String>>,
}

/// Returns the trace. It uses this thread's loop, which must be fresh.
pub(crate) fn play(scenario: Scenario) -> Vec<String> {
    let clock = VirtualClock::install();
    let player = Rc::new(Player {
        run_loop: RunLoop::current(),
        start: clock.now(),
        clock,
        reactions: scenario.reactions,
        items: OnceCell::new(),
        calls: RefCell::default(),
        hook_lines: RefCell::default(),
        trace: RefCell::default(),
    });
    player.items.get_or_init(|| {
        scenario.declarations.iter().map(|(name, what)| (name.clone(), player.declare(name, what))).collect()
    });
    for (date, action) in scenario.outside {
        let this = player.clone();
        player.clock.schedule(player.start + date, move || this.act_from_outside(&action));
    }
    scenario.script.iter().for_each(|action| player.act(action));
    player.trace.take()
}

impl Player {
    fn declare(self: &Rc<Self>, name: &str, declaration: &Declaration) -> Item {
        let callback = |kind: &'static str| {
            let (this, name) = (self.clone(), name.to_owned());
            move |detail: &str| this.called(kind, &name, detail)
        };
        let hook = |verb: &'static str| {
            let (this, name) = (self.clone(), name.to_owned());
            move |mode| this.hook_lines.borrow_mut().push(format!("{verb} {name} {mode}"))
        };
        match *declaration {
            Declaration::Timer { date, period } => {
                let (call, timer) = (callback("timer"), Timer::at(self.start + date).in_modes(Modes::NONE));
                Item::Timer(if period.is_zero() { timer } else { timer.repeating(period) }.start(move |_| call("")))
            }
            Declaration::Source { order } => {
                let (call, source) = (callback("source"), Source::new().order(order).in_modes(Modes::NONE));
                Item::Source(source.on_schedule(hook("schedule")).on_cancel(hook("cancel")).start(move || call("")))
            }
            Declaration::Port => {
                let call = callback("port");
                Item::Port(Port::new().in_modes(Modes::NONE).start(move || call("")))
            }
            Declaration::Observer { activities, order, repeats } => {
                let (call, observer) = (callback("observer"), Observer::new(activities).order(order));
                let observer = if repeats { observer } else { observer.once() };
                Item::Observer(observer.in_modes(Modes::NONE).start(move |activity| {
                    let (name, _) = ACTIVITIES.iter().find(|(_, known)| *known == activity).expect("one activity");
                    call(&format!(" {name}"));
                }))
            }
        }
    }

    fn print(&self, line: String) {
        let mut trace = self.trace.borrow_mut();
        assert!(trace.len() < LONGEST_TRACE, "the scenario does not end");
        trace.push(line);
    }

    fn mode(&self) -> &'static str {
        self.run_loop.current_mode().map_or("none", Mode::name)
    }

    fn item(&self, name: &str) -> &Item {
        self.items.get().and_then(|items| items.get(name)).unwrap_or_else(|| panic!("`{name}` is not declared"))
    }

    fn called(self: &Rc<Self>, kind: &str, name: &str, detail: &str) {
        self.print(format!("{kind} {name} {}{detail}", self.mode()));
        let call = *self.calls.borrow_mut().entry(name.into()).and_modify(|calls| *calls += 1).or_insert(1);
        for reaction in self.reactions.iter().filter(|on| on.name == name && on.calls.contains(&call)) {
            self.act(&reaction.action);
        }
    }

    /// Stops and wake-ups take the way that another thread's would.
    fn act_from_outside(self: &Rc<Self>, action: &Action) {
        match action {
            Action::Wake => self.run_loop.handle().wake_up(),
            Action::Stop => self.run_loop.handle().stop(),
            other => self.act(other),
        }
    }

    fn act(self: &Rc<Self>, action: &Action) {
        let answer = |yes| if yes { "yes" } else { "no" };
        match action {
            Action::Add(name, mode) => on_any!(self.item(name), add_to_mode(*mode)),
            Action::Remove(name, mode) => on_any!(self.item(name), remove_from_mode(*mode)),
            Action::Invalidate(name) => on_any!(self.item(name), invalidate()),
            Action::MarkCommon(mode) => self.run_loop.add_common_mode(*mode),
            Action::SetFire(name, date) => {
                let Item::Timer(timer) = self.item(name) else { panic!("`{name}` is not a timer") };
                timer.set_fire_date(self.start + *date);
            }
            Action::Signal(name) => {
                let Item::Source(source) = self.item(name) else { panic!("`{name}` is not a source") };
                source.signal_without_waking();
            }
            Action::Send(name) => {
                let Item::Port(port) = self.item(name) else { panic!("`{name}` is not a port") };
                port.signal();
            }
            Action::Perform(name, modes) => {
                let (this, name) = (self.clone(), name.clone());
                self.run_loop.post_without_waking(modes.as_slice(), move || this.called("block", &name, ""));
            }
            Action::Wake => self.run_loop.wake_up(),
            Action::Stop => self.run_loop.stop(),
            Action::Burn(time) => self.clock.advance(*time),
            Action::Run(mode, timeout, after_source) => {
                let result = match self.run_loop.run_in_mode(*mode, *timeout, *after_source) {
                    RunResult::Finished => "finished",
                    RunResult::Stopped => "stopped",
                    RunResult::TimedOut => "timed-out",
                    RunResult::HandledSource => "handled-source",
                    other => panic!("CFRunLoop has no result {other:?}"),
                };
                self.print(format!("result {mode} {result}"));
            }
            Action::Mode => self.print(format!("mode {}", self.mode())),
            Action::Valid(name) => self.print(format!("valid {name} {}", answer(on_any!(self.item(name), is_valid())))),
            Action::Contains(name, mode) => {
                self.print(format!("contains {name} {mode} {}", answer(on_any!(self.item(name), is_in_mode(*mode)))));
            }
            Action::Print(word) => self.print(format!("print {word}")),
        }
        let mut lines = self.hook_lines.take();
        lines.sort();
        lines.into_iter().for_each(|line| self.print(line));
    }
}
