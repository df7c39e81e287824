//! Responses in the disk cache, and HTTP's rules for using them.
//!
//! An entry's head is text: a line with the status and the time of arrival, then a line for each header.

use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use http_cache_semantics::{BeforeRequest, CacheOptions, CachePolicy};
use ureq::http::header::{
    AGE, CACHE_CONTROL, DATE, ETAG, EXPIRES, IF_MODIFIED_SINCE, IF_NONE_MATCH, LAST_MODIFIED, LOCATION, PRAGMA, VARY,
};
use ureq::http::{HeaderMap, HeaderName, HeaderValue, Request, Response, StatusCode};

use super::headers;
use crate::digest::Digest;
use crate::disk_cache::SourceEntries;

/// Only these are written. Others, such as `Set-Cookie`, may hold secrets.
const KEPT_HEADERS: [HeaderName; 9] = [AGE, CACHE_CONTROL, DATE, ETAG, EXPIRES, LAST_MODIFIED, LOCATION, PRAGMA, VARY];

/// A response with all of its body.
pub(super) type Reply = Response<Arc<[u8]>>;

/// The place on disk for the answer to one request.
pub(super) struct Slot<'a> {
    disk_entries: &'a SourceEntries,
    request: &'a Request<()>,
    variant: Digest,
}

/// What a slot holds.
pub(super) enum Stored {
    Fresh(Reply),
    /// It serves if the server answers these conditions with status 304.
    Stale(Reply, HeaderMap),
}

impl<'a> Slot<'a> {
    /// The whole URL and every header name the slot, whatever `Vary` says, since few servers list `Authorization`.
    /// So nothing of the request has to be written.
    pub(super) fn new(disk_entries: &'a SourceEntries, request: &'a Request<()>) -> Self {
        let (url, mut identity) = (request.uri().to_string(), request.headers().clone());
        // These tell how to use the entry, not which.
        _ = (identity.remove(CACHE_CONTROL), identity.remove(PRAGMA));
        let parts = [b"response", url.as_bytes()].into_iter().chain(headers::sorted(&identity).into_iter().flatten());
        Self { disk_entries, request, variant: Digest::of(parts) }
    }

    pub(super) fn read(&self) -> Option<Stored> {
        let (entry, now) = (self.disk_entries.read::<u8>(self.variant)?, SystemTime::now());
        // After the clock was set back, an entry's age is unknown.
        let (reply, arrival) = decode(&entry.head, entry.body.into()).filter(|&(_, arrival)| arrival <= now)?;
        Some(match self.policy(&reply, arrival).before_request(self.request, now) {
            BeforeRequest::Fresh(_) => Stored::Fresh(reply),
            BeforeRequest::Stale { request, .. } => {
                let condition = |name: HeaderName| request.headers.get(&name).cloned().map(|value| (name, value));
                Stored::Stale(reply, [IF_NONE_MATCH, IF_MODIFIED_SINCE].into_iter().filter_map(condition).collect())
            }
        })
    }

    /// Keeps `reply` if that is allowed and can be of use, and returns whether it did.
    pub(super) fn write(&self, reply: &Reply) -> bool {
        let now = SystemTime::now();
        let head = encode(reply, now);
        let is_kept = decode(&head, reply.body().clone()).is_some_and(|(kept, _)| self.is_worth_keeping(&kept, now));
        if is_kept {
            self.disk_entries.write(self.variant, head, reply.body().clone());
        }
        is_kept
    }

    pub(super) fn remove(&self) {
        self.disk_entries.remove(self.variant);
    }

    fn is_worth_keeping(&self, reply: &Reply, now: SystemTime) -> bool {
        let (headers, policy) = (reply.headers(), self.policy(reply, now));
        let any = |name, test: fn(&u8) -> bool| headers.get_all(name).iter().flat_map(HeaderValue::as_bytes).any(test);
        let can_serve = !policy.is_stale(now) || headers.contains_key(ETAG) || headers.contains_key(LAST_MODIFIED);
        // A location with a user, a query or a fragment may hold a password or a signature.
        let may_hold_secret = any(LOCATION, |byte| b"@?#".contains(byte));
        let is_answer = reply.status().is_success() || reply.status().is_redirection();
        is_answer && policy.is_storable() && can_serve && !may_hold_secret && !any(VARY, |&byte| byte == b'*')
    }

    fn policy(&self, reply: &Reply, arrival: SystemTime) -> CachePolicy {
        CachePolicy::new_options(
            self.request,
            reply,
            arrival,
            CacheOptions { shared: false, ..CacheOptions::default() },
        )
    }
}

/// `stale` with the headers of a 304, unless that speaks of another picture.
///
/// `CachePolicy::after_response` refuses a 304 that repeats no validator, and drops the headers that are new in it.
pub(super) fn refreshed(mut stale: Reply, not_modified: &HeaderMap) -> Option<Reply> {
    let tag = |headers: &HeaderMap| Some(headers.get(ETAG)?.to_str().ok()?.trim_start_matches("W/").to_owned());
    if tag(stale.headers()).zip(tag(not_modified)).is_some_and(|(old, new)| old != new) {
        return None;
    }
    _ = (stale.headers_mut().remove(AGE), stale.headers_mut().remove(DATE));
    stale.headers_mut().extend(not_modified.clone());
    Some(stale)
}

fn encode(reply: &Reply, arrival: SystemTime) -> Vec<u8> {
    let milliseconds = arrival.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis();
    let mut head = format!("{} {milliseconds}", reply.status().as_u16());
    for name in KEPT_HEADERS {
        for value in reply.headers().get_all(&name) {
            let value = String::from_utf8_lossy(value.as_bytes());
            let value = match name {
                // The policy knows directives only in lower case, and overflows on an absurd age.
                CACHE_CONTROL | PRAGMA => value.to_ascii_lowercase(),
                AGE => value.parse::<u64>().unwrap_or(0).min(1 << 31).to_string(),
                _ => value.into_owned(),
            };
            head += &format!("\n{name}: {value}");
        }
    }
    head.into()
}

fn decode(head: &[u8], body: Arc<[u8]>) -> Option<(Reply, SystemTime)> {
    let mut lines = str::from_utf8(head).ok()?.split('\n');
    let (status, milliseconds) = lines.next()?.split_once(' ')?;
    let mut reply = Response::builder().status(status.parse::<StatusCode>().ok()?);
    for line in lines {
        let (name, value) = line.split_once(": ")?;
        reply = reply.header(name, value);
    }
    Some((reply.body(body).ok()?, UNIX_EPOCH.checked_add(Duration::from_millis(milliseconds.parse().ok()?))?))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::disk_cache::DiskCache;

    #[test]
    fn a_response_of_format_version_1_has_this_name_and_head() {
        let folder = tempfile::tempdir().unwrap();
        let disk_entries = DiskCache::new(folder.path()).entries_of("a", Default::default());
        let request = Request::get("http://a.test/b").header("X-B", "2").header("X-A", "1").body(()).unwrap();
        assert_eq!(Slot::new(&disk_entries, &request).variant.to_string(), "1b042a3356ea0b7357827854c39e6e80");

        let reply = Response::builder().header("ETag", "\"A\"").header("Set-Cookie", "secret");
        let reply = reply.header("Cache-Control", "Max-Age=5").body(Arc::default()).unwrap();
        let head = encode(&reply, UNIX_EPOCH + Duration::from_millis(1234));
        assert_eq!(head, b"200 1234\ncache-control: max-age=5\netag: \"A\"");
    }
}
