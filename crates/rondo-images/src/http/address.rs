//! URLs, read as browsers read them.

use ureq::http::{HeaderMap, header};
use url::Url;

/// An http or https URL, without the fragment that no server is told.
pub(super) fn parse(text: &str) -> Option<Url> {
    for_server(Url::parse(text.trim()).ok()?)
}

/// Where a redirect leads. Only a relative location keeps the user and password of `from`.
pub(super) fn destination(from: &Url, redirect: &HeaderMap) -> Option<Url> {
    let location = redirect.get_all(header::LOCATION).iter().next_back()?;
    let location = str::from_utf8(location.as_bytes()).ok().filter(|location| !location.is_empty())?;
    for_server(from.join(location).ok()?)
}

fn for_server(mut url: Url) -> Option<Url> {
    url.set_fragment(None);
    matches!(url.scheme(), "http" | "https").then_some(url)
}

/// How errors name `text`. They are logged, so it leaves out any user and password.
pub(super) fn public_name(text: &str) -> String {
    if let Some(mut url) = parse(text) {
        _ = (url.set_username(""), url.set_password(None));
        return url.into();
    }
    // In what is no URL, a password could be anywhere before the last `@`.
    let Some((before, after)) = text.rsplit_once('@') else { return text.to_owned() };
    format!("{}{after}", before.find("://").map_or("", |at| &before[..at + 3]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_the_url_as_it_is_sent_and_has_no_password() {
        for (text, name) in [
            ("\u{a0} HTTP://Bücher.test:80/a/../é b?c d#e\n", "http://xn--bcher-kva.test/%C3%A9%20b?c%20d"),
            ("https:\\\\ada:se@cret@a.test\\b@c", "https://a.test/b@c"),
            ("http://ada:se/cret@a.test/b", "http://a.test/b"),
            ("ada:secret@a.test/b", "a.test/b"),
            ("ftp://ada:secret@a.test", "ftp://a.test"),
        ] {
            assert_eq!(public_name(text), name);
        }
    }
}
