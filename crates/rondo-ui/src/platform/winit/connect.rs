//! Connecting to the display, with errors that say what to do.

use std::rc::Rc;

use winit::error::EventLoopError;
use winit::event_loop::EventLoop;

use super::placing::{Placer, WinitPlacer};
use crate::error::Error;
use crate::platform::EventQueue;

/// Checks first for everything that would make winit panic. winit allows one attempt per process, and a failed check
/// does not use that up.
#[cfg_attr(not(x11), expect(unused_variables, reason = "only X11's window manager needs the queue"))]
pub(super) fn connect<T>(queue: &Rc<EventQueue>) -> Result<(EventLoop<T>, Rc<dyn Placer>), Error> {
    if !is_main_thread() {
        return Err(Error::NotMainThread);
    }
    #[cfg(freedesktop)]
    let server = super::window_system::Server::from_environment()?;
    #[cfg(freedesktop)]
    server.check_keyboard_libraries()?;
    #[cfg(x11)]
    let x11 = (server.system == super::window_system::WindowSystem::X11).then(|| super::x11::connect_checked(&server));
    #[cfg(x11)]
    let x11 = x11.transpose()?;

    let mut builder = EventLoop::with_user_event();
    // The thread has been checked above. On Linux, X11's and Wayland's traits set the same flag.
    cfg_select! {
        windows => { winit::platform::windows::EventLoopBuilderExtWindows::with_any_thread(&mut builder, true); }
        x11 => { winit::platform::x11::EventLoopBuilderExtX11::with_any_thread(&mut builder, true); }
        wayland => { winit::platform::wayland::EventLoopBuilderExtWayland::with_any_thread(&mut builder, true); }
        _ => {}
    }
    let event_loop = builder.build().map_err(|error| match error {
        EventLoopError::RecreationAttempt => Error::AppExists,
        #[cfg(freedesktop)]
        EventLoopError::Os(_) => server.explain_failure(),
        other => Error::platform("connect to the display")(other),
    })?;
    #[cfg(x11)]
    if let Some(connection) = x11 {
        return Ok((event_loop, Rc::new(super::x11::WindowManager::new(connection, queue.clone())?)));
    }
    Ok((event_loop, Rc::new(WinitPlacer)))
}

#[cfg(target_os = "macos")]
fn is_main_thread() -> bool {
    objc2::MainThreadMarker::new().is_some()
}

/// On Linux that thread has the process's id. Elsewhere there is only the name that Rust gives it.
#[cfg(not(target_os = "macos"))]
fn is_main_thread() -> bool {
    match cfg!(target_os = "linux").then(|| std::fs::read_link("/proc/thread-self")) {
        Some(Ok(process_task_thread)) => process_task_thread.iter().next() == process_task_thread.file_name(),
        _ => std::thread::current().name() == Some("main"),
    }
}
