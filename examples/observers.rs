//! Prints every step of a run whose one turn runs a block and then waits for a timer.

use std::time::Duration;

use rondo_loop::{Activity, Observer, RunLoop, Timer};

fn main() {
    let run_loop = RunLoop::current();
    let _observer = Observer::new(Activity::all()).start(|activity| println!("{activity}"));
    let _timer = Timer::after(Duration::from_millis(100)).start_once(|| println!("  timer"));
    run_loop.post(|| println!("  block"));

    let result = run_loop.run();
    println!("{result:?}");
}
