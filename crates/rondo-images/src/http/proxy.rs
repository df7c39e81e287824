//! Which proxy the environment names for a URL.
//!
//! ureq's own choice ignores the URL's scheme, and skips a value that it cannot parse.

use std::ffi::OsString;
use std::net::IpAddr;

use ipnet::IpNet;
use ureq::Proxy;
use ureq::http::Uri;

use crate::error::ImageErrorKind;

/// The proxy for an http or https `uri`, or `None` for a direct connection.
pub(super) fn proxy_for(uri: &Uri) -> Result<Option<Proxy>, ImageErrorKind> {
    let exempts = |(_, list): (_, OsString)| is_exempt(uri.host().unwrap_or_default(), &list.to_string_lossy());
    if first_set(["no_proxy", "NO_PROXY"]).is_some_and(exempts) {
        return Ok(None);
    }
    let own = match uri.scheme_str() {
        Some("https") => ["https_proxy", "HTTPS_PROXY"],
        _ => ["http_proxy", "HTTP_PROXY"],
    };
    let Some((variable, value)) = first_set(own).or_else(|| first_set(["all_proxy", "ALL_PROXY"])) else {
        return Ok(None);
    };
    value.to_str().and_then(parse).map(Some).ok_or(ImageErrorKind::BadProxy(variable))
}

/// An empty variable counts as unset.
fn first_set(names: [&'static str; 2]) -> Option<(&'static str, OsString)> {
    names.into_iter().find_map(|name| Some((name, std::env::var_os(name).filter(|value| !value.is_empty())?)))
}

fn parse(value: &str) -> Option<Proxy> {
    let value = value.trim();
    let url = if value.contains("://") { value.to_owned() } else { format!("http://{value}") };
    let proxy = Proxy::new(&url).ok()?;
    // ureq takes a bad port for the default one, and the user for the host if the password has a `/`, `?` or `#`.
    let authority = proxy.uri().authority()?;
    let has_bad_port = authority.port().is_none() && !authority.as_str().ends_with(authority.host());
    let is_cut_short = url.matches('@').count() != authority.as_str().matches('@').count();
    (!authority.host().is_empty() && !has_bad_port && !is_cut_short).then_some(proxy)
}

/// Whether `list`, the value of `no_proxy`, covers `host`. No name is looked up.
fn is_exempt(host: &str, list: &str) -> bool {
    let bare = |name: &str| name.trim_matches(['[', ']', '.']).to_ascii_lowercase();
    let host = bare(host);
    let address = host.parse::<IpAddr>();
    list.split([',', ' ', '\t']).filter(|entry| !entry.is_empty()).any(|entry| {
        if let Some(end) = entry.strip_prefix('*') {
            host.ends_with(&end.trim_end_matches('.').to_ascii_lowercase())
        } else if let Some(start) = entry.strip_suffix('*') {
            host.starts_with(&start.to_ascii_lowercase())
        } else if let Ok(address) = address {
            bare(entry).parse() == Ok(address) || entry.parse().is_ok_and(|range: IpNet| range.contains(&address))
        } else {
            host.strip_suffix(&bare(entry)).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_proxy_covers_domains_addresses_and_ranges() {
        for (list, covered, others) in [
            ("a.test", &["a.test", "A.Test.", "b.a.test"][..], &["ba.test", "a.test.b", "test"][..]),
            ("x, .A.test. y,,", &["a.test", "b.a.test", "x", "y"], &["ba.test", "z"]),
            ("*", &["a.test", "10.0.0.1", "[::1]"], &[]),
            ("*.a.test,10.1.*", &["b.a.test", "10.1.2.3"], &["ba.test", "10.10.2.3"]),
            ("10.0.0.1,0.2", &["10.0.0.1"], &["10.0.0.10", "110.0.0.1", "10.0.0.2"]),
            ("10.0.0.0/8,fd00::/8", &["10.9.8.7", "[fd12::1]"], &["11.0.0.1", "[fe80::1]", "a.test"]),
            ("::1,[::2]", &["[::1]", "[0:0::2]"], &["[::3]"]),
            (" ,.", &[], &["a.test", "a.test.", "10.0.0.1"]),
        ] {
            covered.iter().for_each(|host| assert!(is_exempt(host, list), "{host} in {list}"));
            others.iter().for_each(|host| assert!(!is_exempt(host, list), "{host} in {list}"));
        }
    }

    #[test]
    fn a_proxy_is_read_exactly_or_not_at_all() {
        for (value, port) in [("p:81", 81), (" HTTP://u:a%2Fb@p:82/ ", 82), ("socks5h://p", 1080), ("https://p", 443)] {
            assert!(parse(value).is_some_and(|proxy| (proxy.host(), proxy.port()) == ("p", port)), "{value}");
        }
        assert_eq!(parse("[::1]:83").map(|proxy| proxy.port()), Some(83));
        for value in [" ", "/p", "ftp://p", "http://", "http://:80", "p:99999", "p:x", "u:1/b@p", "u:1#b@p", "a b"] {
            assert!(parse(value).is_none(), "{value}");
        }
    }
}
