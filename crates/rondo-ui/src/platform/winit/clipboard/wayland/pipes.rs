//! Moving text through the pipes that Wayland hands out. Each has a thread, so a stopped program delays no other.

use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::sync::Arc;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::super::{READ, spawn};
use crate::error::Error;
use crate::platform::transfer::Feed;

/// How often a silent read checks that it is still wanted.
const CHECK_SECONDS: i64 = 1;
/// A program that has read nothing for this long has given up.
const LONGEST_SILENCE_SECONDS: i64 = 60;
const PIPE_CAPACITY: usize = 1 << 16;

/// Feeds what arrives until the pipe closes.
pub(super) fn receive(pipe: PipeReader, mut feed: Feed, decode: fn(Vec<u8>) -> String) {
    let work = move || match drain(pipe, &mut feed) {
        Ok(()) => feed.finish(|bytes| Ok(decode(bytes))),
        Err(error) => feed.fail(Error::platform(READ)(error)),
    };
    spawn(work).unwrap_or_else(|error| log::warn!("cannot {READ}: {error}"));
}

pub(super) fn send(pipe: OwnedFd, text: Arc<str>) {
    let warn = |error| log::debug!("cannot send the clipboard's text: {error}");
    spawn(move || fill(pipe.into(), text.as_bytes()).unwrap_or_else(warn)).unwrap_or_else(warn);
}

fn drain(mut pipe: PipeReader, feed: &mut Feed) -> io::Result<()> {
    let mut buffer = vec![0; PIPE_CAPACITY];
    while feed.is_wanted() {
        if is_ready(&pipe, PollFlags::IN, CHECK_SECONDS)? {
            match pipe.read(&mut buffer)? {
                0 => break,
                length => feed.push(&buffer[..length]),
            }
        }
    }
    Ok(())
}

fn fill(mut pipe: PipeWriter, mut rest: &[u8]) -> io::Result<()> {
    rustix::io::ioctl_fionbio(&pipe, true)?;
    while !rest.is_empty() && is_ready(&pipe, PollFlags::OUT, LONGEST_SILENCE_SECONDS)? {
        match pipe.write(rest) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => {}
            written => rest = &rest[written?..],
        }
    }
    Ok(())
}

fn is_ready(pipe: &impl AsFd, flags: PollFlags, seconds: i64) -> io::Result<bool> {
    let limit = Timespec { tv_sec: seconds, tv_nsec: 0 };
    Ok(rustix::io::retry_on_intr(|| poll(&mut [PollFd::new(pipe, flags)], Some(&limit)))? > 0)
}
