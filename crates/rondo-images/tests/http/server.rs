//! A loopback server that a test plays by hand, so that it can misbehave at any point.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

/// How long a test waits before it fails. No passing test waits for this long.
pub(crate) const PATIENCE: Duration = Duration::from_secs(30);

pub(crate) struct Server {
    pub(crate) address: String,
    connections: mpsc::Receiver<io::Result<TcpStream>>,
}

impl Server {
    pub(crate) fn start() -> Self {
        let (listener, (sender, connections)) = (TcpListener::bind("127.0.0.1:0").unwrap(), mpsc::channel());
        let address = listener.local_addr().unwrap().to_string();
        thread::spawn(move || listener.incoming().try_for_each(|connection| sender.send(connection)));
        Self { address, connections }
    }

    pub(crate) fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    #[track_caller]
    pub(crate) fn accept(&self) -> Connection {
        let stream = self.connections.recv_timeout(PATIENCE).unwrap().unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        Connection(BufReader::new(stream))
    }

    #[track_caller]
    pub(crate) fn assert_unvisited(&self) {
        // Connections are accepted in order, so any other comes before this one.
        let probe = TcpStream::connect(&self.address).unwrap();
        assert_eq!(self.accept().0.get_ref().peer_addr().unwrap(), probe.local_addr().unwrap());
    }

    /// The next connection, after its request for `path`.
    #[track_caller]
    pub(crate) fn expect(&self, path: &str) -> Connection {
        let mut connection = self.accept();
        assert_eq!(connection.read_request(), path);
        connection
    }

    /// As [`expect`](Self::expect), with the request's headers in lower case.
    #[track_caller]
    pub(crate) fn expect_with_headers(&self, path: &str) -> (Connection, String) {
        let mut connection = self.accept();
        let head = connection.read_head();
        assert_eq!(head[0], format!("GET {path} HTTP/1.1"));
        (connection, head[1..].join("\n").to_lowercase())
    }
}

/// Dropping it closes the connection.
pub(crate) struct Connection(pub(crate) BufReader<TcpStream>);

impl Connection {
    /// Returns the path.
    pub(crate) fn read_request(&mut self) -> String {
        self.read_head()[0].split(' ').nth(1).unwrap().to_owned()
    }

    pub(crate) fn read_head(&mut self) -> Vec<String> {
        (&mut self.0).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect()
    }

    pub(crate) fn send(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.get_mut().write_all(bytes).unwrap();
        self
    }

    /// Starts the last response on this connection.
    pub(crate) fn head(&mut self, status: u16, headers: &[&str]) -> &mut Self {
        let headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
        self.send(format!("HTTP/1.1 {status} Status\r\nConnection: close\r\n{headers}\r\n").as_bytes())
    }

    /// Sends all of the last response at once, since the client may hang up on an error's body.
    pub(crate) fn reply(&mut self, status: u16, headers: &[&str], body: &[u8]) {
        let headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
        let length = body.len();
        let head =
            format!("HTTP/1.1 {status} Status\r\nConnection: close\r\nContent-Length: {length}\r\n{headers}\r\n");
        self.send(&[head.as_bytes(), body].concat());
    }

    pub(crate) fn promise(&mut self, length: usize) -> &mut Self {
        self.head(200, &[&format!("Content-Length: {length}")])
    }

    #[track_caller]
    pub(crate) fn assert_hung_up(mut self) {
        let outcome = self.0.read(&mut [0]).map_err(|error| error.kind());
        assert!(matches!(outcome, Ok(0) | Err(io::ErrorKind::ConnectionReset)), "{outcome:?}");
    }
}
