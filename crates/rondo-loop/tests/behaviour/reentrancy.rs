//! Callbacks that change the loop or run it.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rondo_loop::{Mode, Modes, RunLoop, RunResult, Source, Timer, VirtualClock};

use crate::support::*;

#[test]
fn any_callback_may_drop_its_own_handle() {
    Kind::each(|kind| {
        let (_clock, log) = (VirtualClock::install(), Log::default());
        keep_alive(Mode::DEFAULT);
        let handle = Rc::new(RefCell::new(None));
        let (own, say, captured) = (handle.clone(), log.says("ran"), OnDrop(log.says("freed")));
        handle.replace(Some(kind.arrange(move || {
            let _ = &captured;
            own.take();
            say();
        })));
        run_for(50);
        assert_eq!(log.take(), "ran freed");
    });
}

#[test]
fn a_repeating_timer_may_drop_its_own_handle() {
    let (_clock, log) = (VirtualClock::install(), Log::default());
    let handle = Rc::new(RefCell::new(None));
    let (own, writer) = (handle.clone(), log.clone());
    handle.replace(Some(Timer::every(ms(1)).start(move |timer| {
        own.take();
        writer.push(timer.is_valid());
    })));
    assert_eq!(RunLoop::current().run(), RunResult::Finished);
    assert_eq!(log.take(), "false");
}

#[test]
fn an_item_dropped_while_already_due_is_not_called() {
    Kind::each(|kind| {
        if matches!(kind, Kind::Block) {
            return; // Blocks have no handle.
        }
        let (_clock, log) = (VirtualClock::install(), Log::default());
        keep_alive(Mode::DEFAULT);
        let victim = Rc::new(RefCell::new(None));
        let (slot, say) = (victim.clone(), log.says("first"));
        let _first = kind.arrange(move || {
            slot.take();
            say();
        });
        victim.replace(Some(kind.arrange(log.says("victim"))));
        run_for(50);
        assert_eq!(log.take(), "first");
    });
}

#[test]
fn a_nested_run_from_any_callback_serves_every_kind() {
    Kind::each(|outer| {
        let (_clock, log) = (VirtualClock::install(), Log::default());
        keep_alive(Mode::DEFAULT);
        let writer = log.clone();
        let _outer = outer.arrange(move || {
            writer.push("(");
            for inner in [Kind::Block, Kind::Timer, Kind::Source, Kind::Port, Kind::Observer, Kind::Task] {
                let _inner = inner.arrange(writer.says(format!("{inner:?}")));
                run_for(1);
            }
            writer.push(")");
        });
        run_for(50);
        assert_eq!(log.take(), "( Block Timer Source Port Observer Task )");
    });
}

#[test]
fn a_callbacks_destructor_may_use_the_loop() {
    Kind::each(|kind| {
        let (_clock, log) = (VirtualClock::install(), Log::default());
        keep_alive(Mode::DEFAULT);
        let say = log.says("x");
        let captured = OnDrop(move || {
            for inner in [Kind::Block, Kind::Timer, Kind::Source, Kind::Port, Kind::Observer, Kind::Task] {
                let _inner = inner.arrange(say.clone());
                run_for(1);
            }
        });
        drop(kind.arrange(move || _ = std::hint::black_box(&captured)));
        run_for(1);
        assert_eq!(log.len(), 6);
    });
}

#[test]
fn hooks_stay_paired_when_one_changes_its_own_source() {
    let edits: [fn(&Source); 2] = [Source::invalidate, |source| source.remove_from_mode(Mode::MODAL)];
    RunLoop::current().add_common_mode(Mode::MODAL);
    for edit in edits {
        let (log, source) = (Log::default(), Rc::new(OnceCell::new()));
        let (joins, leaves, own) = (log.clone(), log.clone(), source.clone());
        let builder = Source::new().in_modes(Modes::NONE).on_cancel(move |mode| leaves.push(format!("-{mode}")));
        let builder = builder.on_schedule(move |mode| {
            joins.push(format!("+{mode}"));
            edit(own.get().unwrap());
        });
        let source = source.get_or_init(|| builder.start(|| ()));
        source.add_to_mode(Mode::COMMON);
        source.invalidate();
        assert_eq!(log.take(), "+default -default");
    }
}
