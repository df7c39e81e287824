//! Parses a `.scenario` file.

use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use rondo_loop::{Activity, AfterSource, Mode};

pub(crate) const ACTIVITIES: [(&str, Activity); 6] = [
    ("entry", Activity::ENTRY),
    ("before-timers", Activity::BEFORE_TIMERS),
    ("before-sources", Activity::BEFORE_SOURCES),
    ("before-waiting", Activity::BEFORE_WAITING),
    ("after-waiting", Activity::AFTER_WAITING),
    ("exit", Activity::EXIT),
];

pub(crate) enum Declaration {
    Timer { date: Duration, period: Duration },
    Source { order: i32 },
    Port,
    Observer { activities: Activity, order: i32, repeats: bool },
}

#[derive(Clone)]
pub(crate) enum Action {
    Add(String, Mode),
    Remove(String, Mode),
    Invalidate(String),
    MarkCommon(Mode),
    SetFire(String, Duration),
    Signal(String),
    Send(String),
    Perform(String, Vec<Mode>),
    Wake,
    Stop,
    Burn(Duration),
    Run(Mode, Duration, AfterSource),
    Mode,
    Valid(String),
    Contains(String, Mode),
    Print(String),
}

/// An `on` line.
pub(crate) struct Reaction {
    pub(crate) name: String,
    pub(crate) calls: RangeInclusive<u32>,
    pub(crate) action: Action,
}

#[derive(Default)]
pub(crate) struct Scenario {
    pub(crate) declarations: Vec<(String, Declaration)>,
    pub(crate) reactions: Vec<Reaction>,
    /// The `at` lines.
    pub(crate) outside: Vec<(Duration, Action)>,
    pub(crate) script: Vec<Action>,
    pub(crate) trace: Vec<String>,
}

impl Scenario {
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let mut scenario = Self::default();
        let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
        loop {
            match lines.next().ok_or("there is no `---` line")? {
                "---" => break,
                line => scenario.read(line).ok_or_else(|| format!("cannot understand `{line}`"))?,
            }
        }
        scenario.trace = lines.map(String::from).collect();
        Ok(scenario)
    }

    fn read(&mut self, line: &str) -> Option<()> {
        let mut declare = |name: &str, declaration| self.declarations.push((name.into(), declaration));
        match *line.split_whitespace().collect::<Vec<_>>() {
            ["timer", name, date, period] => declare(name, Declaration::Timer { date: ms(date)?, period: ms(period)? }),
            ["source", name, order] => declare(name, Declaration::Source { order: number(order)? }),
            ["port", name] => declare(name, Declaration::Port),
            ["observer", name, list, order, life @ ("repeat" | "once")] => {
                let (activities, order) = (activities(list)?, number(order)?);
                declare(name, Declaration::Observer { activities, order, repeats: life == "repeat" });
            }
            ["on", name, when, ref words @ ..] => {
                self.reactions.push(Reaction { name: name.into(), calls: calls(when)?, action: action(words)? });
            }
            ["at", date, ref words @ ..] => self.outside.push((ms(date)?, action(words)?)),
            ref words => self.script.push(action(words)?),
        }
        Some(())
    }
}

fn number<T: FromStr>(word: &str) -> Option<T> {
    word.parse().ok()
}

fn ms(word: &str) -> Option<Duration> {
    number(word).map(Duration::from_millis)
}

fn timeout(word: &str) -> Option<Duration> {
    if word == "forever" { Some(Duration::MAX) } else { ms(word) }
}

fn activities(list: &str) -> Option<Activity> {
    let one = |word| ACTIVITIES.iter().find(|(name, _)| *name == word).map(|&(_, activity)| activity);
    if list == "all" { Some(Activity::all()) } else { list.split(',').map(one).collect() }
}

fn calls(when: &str) -> Option<RangeInclusive<u32>> {
    let (first, last) = when.split_once('-').unwrap_or((when, when));
    Some(if when == "*" { 1..=u32::MAX } else { number(first)?..=number(last)? })
}

fn action(words: &[&str]) -> Option<Action> {
    Some(match *words {
        ["add", name, mode] => Action::Add(name.into(), Mode::named(mode)),
        ["remove", name, mode] => Action::Remove(name.into(), Mode::named(mode)),
        ["invalidate", name] => Action::Invalidate(name.into()),
        ["mark-common", mode] => Action::MarkCommon(Mode::named(mode)),
        ["set-fire", name, date] => Action::SetFire(name.into(), ms(date)?),
        ["signal", name] => Action::Signal(name.into()),
        ["send", name] => Action::Send(name.into()),
        ["perform", name, modes] => Action::Perform(name.into(), modes.split(',').map(Mode::named).collect()),
        ["wake"] => Action::Wake,
        ["stop"] => Action::Stop,
        ["burn", time] => Action::Burn(ms(time)?),
        ["run", mode, time] => Action::Run(Mode::named(mode), timeout(time)?, AfterSource::Continue),
        ["run", mode, time, "return-after-source"] => {
            Action::Run(Mode::named(mode), timeout(time)?, AfterSource::Return)
        }
        ["mode"] => Action::Mode,
        ["valid", name] => Action::Valid(name.into()),
        ["contains", name, mode] => Action::Contains(name.into(), Mode::named(mode)),
        ["print", word] => Action::Print(word.into()),
        _ => return None,
    })
}
