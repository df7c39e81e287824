//! Labels and traces.

use std::time::Duration;

use rondo_loop::{
    Activity, Mode, Observer, Perform, Port, RunLoop, Slicer, Source, Timer, Trace, VirtualClock, channel, labelled,
};
use serde_json::Value;

use crate::support::*;

fn events(trace: &Trace) -> Vec<Value> {
    let mut json = Vec::new();
    trace.write_json(&mut json).unwrap();
    let file: Value = serde_json::from_slice(&json).unwrap();
    file["traceEvents"].as_array().unwrap().iter().filter(|event| event["ph"] == "X").cloned().collect()
}

fn contains(outer: &Value, inner: &Value) -> bool {
    let nanos = |event: &Value, key| (event[key].as_f64().unwrap() * 1000.0).round() as u64;
    let end = |event| nanos(event, "ts") + nanos(event, "dur");
    nanos(outer, "ts") <= nanos(inner, "ts") && end(inner) <= end(outer)
}

#[test]
fn every_kind_of_callback_is_labelled_with_its_place_and_lies_in_a_turn() {
    Kind::each(|kind| {
        let (_clock, trace) = (VirtualClock::install(), Trace::start());
        keep_alive(Mode::DEFAULT);
        let _handle = kind.arrange(|| labelled("inside", || ()));
        run_for(5);
        let events = events(&trace);
        let inside = events.iter().position(|event| event["name"] == "inside").unwrap();
        let callback = &events[inside - 1];
        assert!(callback["name"].as_str().unwrap().contains("support.rs:"), "{callback}");
        assert!(contains(callback, &events[inside]));
        let turns: Vec<_> = events.iter().filter(|event| event["name"] == "turn").collect();
        assert_eq!(turns.len() as u64, RunLoop::current().turn_count());
        assert!(turns.iter().any(|turn| contains(turn, callback) && turn["args"]["mode"] == "default"));
    });
}

#[test]
fn every_builder_takes_a_name() {
    let (_clock, trace, (sender, receiver)) = (VirtualClock::install(), Trace::start(), channel());
    let socket = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    let (source, port) = (Source::new().label("source").start(|| ()), Port::new().label("port").start(|| ()));
    let slicer = Slicer::new().label("image");
    let descriptor = Port::writable(&socket).label("socket").start(|| ()).unwrap();
    let _handles = (
        Timer::after(ms(0)).label("once").start_once(|| ()),
        Timer::every(ms(3)).label(String::from("repeating")).start(|_| ()),
        Observer::new(Activity::BEFORE_WAITING).label("commit").once().start(|_| ()),
        Port::receive(receiver).label("channel").start(|()| ()),
        Perform::after(ms(0)).label("delayed").start(|| ()),
        Perform::ordered(0).label("ordered").start(|| ()),
        RunLoop::current().task().label("fetch").spawn(async {}),
        slicer.push(|| ()),
    );
    source.signal();
    port.signal();
    sender.send(()).unwrap();
    (0..10).for_each(|_| _ = run_for(0));
    drop(descriptor);
    run_for(5);

    let events = events(&trace);
    let only = |name: &str| events.iter().filter(|event| event["name"] == name).collect::<Vec<_>>();
    let kinds = [
        ("once", "timer"),
        ("repeating", "timer"),
        ("commit", "observer"),
        ("source", "source"),
        ("port", "port"),
        ("channel", "port"),
        ("delayed", "timer"),
        ("ordered", "source"),
        ("fetch", "future"),
        ("image", "task"),
    ];
    for (name, kind) in kinds {
        assert_eq!(only(name).iter().map(|event| &event["cat"]).collect::<Vec<_>>(), [kind], "{name}");
    }
    assert_eq!(only("socket")[0]["cat"], "port");
    assert_eq!(only("commit")[0]["args"]["activity"], "BEFORE_WAITING");
}

#[test]
fn labels_and_modes_stay_text() {
    const AWKWARD: &str = "\"}],\\\n\0\u{1b}é\u{2028}";
    let (trace, mode) = (Trace::start(), Mode::named(AWKWARD));
    let _timer = Timer::after(Duration::ZERO).in_modes(mode).label(AWKWARD).start_once(|| ());
    run_mode(mode, LONG);
    let events = events(&trace);
    assert_eq!([&events[0]["args"]["mode"], &events[1]["name"]], [AWKWARD; 2]);
}

#[test]
fn a_full_trace_keeps_the_latest_events() {
    let (trace, none) = (Trace::with_capacity(2), Trace::with_capacity(0));
    (0..1000).for_each(|number| labelled(&number.to_string(), || ()));
    assert_eq!(events(&trace).iter().map(|event| &event["name"]).collect::<Vec<_>>(), ["998", "999"]);
    assert_eq!((trace.dropped_events(), events(&none).len()), (998, 0));
}

#[test]
fn a_trace_may_begin_be_written_and_end_inside_callbacks_and_outlasts_a_panic() {
    let trace = labelled("before", Trace::start);
    assert!(panics(|| labelled("panicked", || panic!("on purpose"))));
    let events = labelled("open", move || events(&trace));
    assert_eq!(events.iter().map(|event| &event["name"]).collect::<Vec<_>>(), ["panicked", "open"]);
}

#[test]
fn a_failed_write_is_reported() {
    assert_eq!(Trace::start().write_json(&mut [0; 8][..]).unwrap_err().kind(), std::io::ErrorKind::WriteZero);
}

#[test]
fn any_name_survives_the_file() {
    let name: String = ('\0'..='\u{7f}').chain("é\u{2028}🦀\\u0041".chars()).collect();
    let trace = Trace::start();
    labelled(&name, || ());
    let event = &events(&trace)[0];
    assert_eq!((event["name"].as_str(), &event["args"]["mode"]), (Some(&*name), &Value::Null));
}
