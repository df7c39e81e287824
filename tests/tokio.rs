//! The recipe in `docs/futures.md`: a tokio runtime beside the loop.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use rondo_loop::{RunLoop, timeout};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::Builder;

const MESSAGES: u32 = 10_000;

#[test]
fn a_loop_task_awaits_tokio_timers_sockets_channels_and_tasks() {
    let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
    let _context = runtime.enter();

    let (run_loop, received) = (RunLoop::current(), Rc::new(Cell::new(0)));
    let count = received.clone();
    let task = run_loop.spawn(async move {
        tokio::time::sleep(Duration::from_millis(1)).await;

        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let mut client = TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
        let server = tokio::spawn(async move { listener.accept().await?.0.write_u32(7).await });
        assert_eq!(client.read_u32().await.unwrap(), 7);
        server.await.unwrap().unwrap();

        // Roomy enough that the receiver finds long stretches ready, which is where tokio's budget would stop it.
        let (sender, mut receiver) = tokio::sync::mpsc::channel(1000);
        tokio::spawn(async move {
            for number in 0..MESSAGES {
                sender.send(number).await.unwrap();
            }
        });
        while let Some(number) = receiver.recv().await {
            assert_eq!(count.replace(number + 1), number);
        }

        // And the other way: a tokio task awaits a closure on the loop.
        let handle = RunLoop::current().handle();
        tokio::spawn(handle.call(|| RunLoop::current().is_running())).await.unwrap().unwrap()
    });
    assert_eq!(run_loop.block_on(timeout(Duration::from_secs(60), task)).unwrap(), Ok(Ok(true)));
    assert_eq!(received.get(), MESSAGES);
}
