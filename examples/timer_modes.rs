//! Why a timer stops while a list scrolls, and the cure: one timer is in the default mode, one in the common modes.

use std::time::Duration;

use rondo_loop::{AfterSource, Mode, RunLoop, Timer, VirtualClock};

fn main() {
    // Without this line the same happens in real time.
    VirtualClock::install();
    let run_loop = RunLoop::current();
    run_loop.add_common_mode(Mode::TRACKING);

    let start = run_loop.now();
    let _timers = [Mode::DEFAULT, Mode::COMMON].map(|mode| {
        Timer::every(Duration::from_secs(1)).in_modes(mode).start(move |_| {
            println!("  {:.1} s: {mode} timer", (RunLoop::current().now() - start).as_secs_f32());
        })
    });

    for (mode, millis) in [(Mode::DEFAULT, 1500), (Mode::TRACKING, 2000), (Mode::DEFAULT, 1000)] {
        println!("running in {mode} mode");
        run_loop.run_in_mode(mode, Duration::from_millis(millis), AfterSource::Continue);
    }
}
