//! The certificates that servers are checked against.

use std::sync::LazyLock;

use ureq::tls::{Certificate, RootCerts, TlsConfig};

/// Mozilla's roots and the system's, which are read on the first call.
pub(super) fn tls_config() -> TlsConfig {
    static ROOTS: LazyLock<RootCerts> = LazyLock::new(|| roots().into());
    TlsConfig::builder().root_certs(ROOTS.clone()).build()
}

fn roots() -> Vec<Certificate<'static>> {
    let system = rustls_native_certs::load_native_certs();
    for error in &system.errors {
        log::warn!("some of the system's certificates cannot be read: {error}");
    }
    let mut all: Vec<&[u8]> =
        webpki_root_certs::TLS_SERVER_ROOT_CERTS.iter().chain(&system.certs).map(AsRef::as_ref).collect();
    // Most are in both, and each new connection parses them.
    all.sort_unstable();
    all.dedup();
    all.into_iter().map(|der| Certificate::from_der(der).to_owned()).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn mozillas_roots_are_trusted_whatever_the_system_has() {
        let roots = super::roots();
        for wanted in webpki_root_certs::TLS_SERVER_ROOT_CERTS {
            assert!(roots.iter().any(|root| root.der() == wanted.as_ref()));
        }
    }
}
