//! https, against a server whose certificate the test issues. A child process downloads, since roots are read once.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{self, Child, Stdio};
use std::{env, fs, io};

use rcgen::{
    BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, PublicKeyData, SignatureAlgorithm, SigningKey,
};
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};

use crate::child::this_test;
use crate::*;

const URL_VARIABLE: &str = "RONDO_TEST_URL";

/// rcgen's own keys need a C compiler, which the tests without the feature `http` must not.
struct Key(ed25519_compact::KeyPair);

impl Key {
    fn new(seed: u8) -> Self {
        Self(ed25519_compact::KeyPair::from_seed([seed; 32].into()))
    }

    fn pkcs8(&self) -> PrivatePkcs8KeyDer<'static> {
        [&b"\x30\x2e\x02\x01\x00\x30\x05\x06\x03\x2b\x65\x70\x04\x22\x04\x20"[..], &*self.0.sk.seed()].concat().into()
    }
}

impl PublicKeyData for Key {
    fn der_bytes(&self) -> &[u8] {
        &*self.0.pk
    }

    fn algorithm(&self) -> &'static SignatureAlgorithm {
        &rcgen::PKCS_ED25519
    }
}

impl SigningKey for Key {
    fn sign(&self, message: &[u8]) -> Result<Vec<u8>, rcgen::Error> {
        Ok(self.0.sk.sign(message, None).to_vec())
    }
}

fn params(name: &str) -> CertificateParams {
    let mut params = CertificateParams::new([name.to_owned()]).unwrap();
    params.distinguished_name.push(rcgen::DnType::CommonName, name);
    params.serial_number = Some(1.into());
    params
}

fn authority(seed: u8) -> CertifiedIssuer<'static, Key> {
    let mut params = params("authority.test");
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    CertifiedIssuer::self_signed(params, Key::new(seed)).unwrap()
}

/// Each test begins with this. In the child it downloads, reports and exits.
fn server() -> Server {
    if let Ok(url) = env::var(URL_VARIABLE) {
        let load = Load::of(UrlProvider::new(url).with_header("X-Key", "secret"));
        eprint!("{}", load.wait().map_or_else(|error| error.to_string(), |_| "loaded".into()));
        process::exit(0);
    }
    Server::start()
}

fn download(url: &str, roots: &Path) -> Child {
    let mut command = this_test();
    command.env(URL_VARIABLE, url).env("SSL_CERT_FILE", roots).env_remove("SSL_CERT_DIR");
    command.stderr(Stdio::piped()).spawn().unwrap()
}

fn outcome(download: Child) -> String {
    String::from_utf8(download.wait_with_output().unwrap().stderr).unwrap()
}

/// Answers one request under a certificate for `name` from authority 1, and returns its head.
fn serve(server: &Server, name: &str, head: &str, body: &[u8]) -> io::Result<String> {
    let key = Key::new(9);
    let chain = vec![params(name).signed_by(&key, &authority(1)).unwrap().into()];
    let config = ServerConfig::builder_with_provider(rustls::crypto::aws_lc_rs::default_provider().into());
    let config = config.with_safe_default_protocol_versions().unwrap();
    let config = config.with_no_client_auth().with_single_cert(chain, key.pkcs8().into()).unwrap();
    let mut stream = StreamOwned::new(ServerConnection::new(config.into()).unwrap(), server.accept().0.into_inner());
    let lines = BufReader::new(&mut stream).lines().take_while(|line| !line.as_ref().is_ok_and(String::is_empty));
    let request = lines.collect::<io::Result<String>>()?;
    write!(stream, "HTTP/1.1 {head}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n", body.len())?;
    stream.write_all(body).map(|()| request)
}

#[test]
fn a_server_is_trusted_if_the_system_trusts_its_authority_and_the_name_is_right() {
    let (server, roots) = (server(), tempfile::NamedTempFile::new().unwrap());
    for (trusted, name, wanted) in [
        (authority(1).pem(), "127.0.0.1", "loaded"),
        (authority(1).pem(), "other.test", "invalid peer certificate"),
        (authority(2).pem(), "127.0.0.1", "invalid peer certificate"),
        ("no certificate".into(), "127.0.0.1", "invalid peer certificate"),
    ] {
        fs::write(&roots, trusted).unwrap();
        let download = download(&format!("https://{}/a", server.address), roots.path());
        let request = serve(&server, name, "200 OK", &picture());
        let outcome = outcome(download);
        assert!(outcome.contains(wanted), "{outcome}");
        assert_eq!(request.is_ok_and(|request| request.contains("secret")), wanted == "loaded");
    }
}

#[test]
fn headers_do_not_follow_from_https_to_http_on_the_same_host_and_port() {
    let (server, roots) = (server(), tempfile::NamedTempFile::new().unwrap());
    fs::write(&roots, authority(1).pem()).unwrap();
    let download = download(&format!("https://{}/a", server.address), roots.path());
    let redirect = format!("302 Found\r\nLocation: {}", server.url("/b"));
    assert!(serve(&server, "127.0.0.1", &redirect, b"").unwrap().contains("secret"));
    let (mut connection, headers) = server.expect_with_headers("/b");
    assert!(!headers.contains("secret"));
    connection.reply(200, &[], &picture());
    assert_eq!(outcome(download), "loaded");
}

#[test]
fn the_systems_certificates_are_not_read_before_they_are_needed() {
    let (server, folder) = (server(), tempfile::tempdir().unwrap());
    let roots = folder.path().join("roots.pem");
    let download = download(&server.url("/a"), &roots);
    let mut plain = server.expect("/a");
    fs::write(&roots, authority(1).pem()).unwrap();
    plain.reply(302, &[&format!("Location: https://{}/b", server.address)], b"");
    serve(&server, "127.0.0.1", "200 OK", &picture()).unwrap();
    assert_eq!(outcome(download), "loaded");
}
