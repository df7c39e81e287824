//! The request headers that an app adds.

use std::fmt;

use ureq::http::{HeaderMap, HeaderName, HeaderValue, header};

use crate::error::HeaderError;

/// Any value may be a secret, and so may a name that is none, as in `("Authorization: Bearer x", "")`.
#[derive(Clone, Default)]
pub(super) struct Headers {
    valid: HeaderMap,
    first_error: Option<HeaderError>,
}

impl Headers {
    pub(super) fn set(&mut self, name: &str, value: &str) {
        match parse(name, value) {
            Ok((name, value)) => _ = self.valid.insert(name, value),
            Err(error) => _ = self.first_error.get_or_insert(error),
        }
    }

    pub(super) fn checked(&self) -> Result<&HeaderMap, HeaderError> {
        self.first_error.clone().map_or(Ok(&self.valid), Err)
    }
}

fn parse(name: &str, value: &str) -> Result<(HeaderName, HeaderValue), HeaderError> {
    let name = HeaderName::try_from(name).map_err(|_| HeaderError::Name)?;
    if [header::CONTENT_LENGTH, header::TRANSFER_ENCODING].contains(&name) {
        return Err(HeaderError::Reserved(name.to_string()));
    }
    let mut value =
        HeaderValue::try_from(value.trim_matches([' ', '\t'])).map_err(|_| HeaderError::Value(name.to_string()))?;
    value.set_sensitive(true);
    Ok((name, value))
}

/// Names and values, in an order that does not depend on the one in which they were set.
pub(super) fn sorted(headers: &HeaderMap) -> Vec<[&[u8]; 2]> {
    let mut pairs: Vec<_> = headers.iter().map(|(name, value)| [name.as_ref(), value.as_bytes()]).collect();
    pairs.sort_unstable();
    pairs
}

impl fmt::Debug for Headers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.valid.keys()).finish()
    }
}
