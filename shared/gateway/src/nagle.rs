//! Lets a streamed reply leave at once.
//!
//! `lambda_runtime` writes a stream in small pieces and offers no way to set `TCP_NODELAY`. The second piece then waits
//! for the acknowledgement of the first, which Linux holds back for 40 ms.

use std::fs;
use std::net::TcpStream;
use std::os::fd::{BorrowedFd, RawFd};

use axum::http::Uri;

/// Sets `TCP_NODELAY` on this process's connections to the port of `peer`. Any failure costs only the wait.
pub fn turn_off_toward(peer: &str) {
    let port = peer.parse::<Uri>().ok().and_then(|uri| uri.port_u16());
    let Ok(open) = fs::read_dir("/proc/self/fd") else { return };
    let descriptors = open.flatten().filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    for connection in descriptors.filter_map(duplicate) {
        if connection.peer_addr().is_ok_and(|address| Some(address.port()) == port) {
            connection.set_nodelay(true).ok();
        }
    }
}

#[expect(unsafe_code, reason = "the runtime does not lend its socket")]
fn duplicate(descriptor: RawFd) -> Option<TcpStream> {
    // SAFETY: the borrow lasts for one `fcntl` that copies it. A descriptor closed meanwhile fails that call, and one
    // reused gives a copy that is only asked for its peer.
    unsafe { BorrowedFd::borrow_raw(descriptor) }.try_clone_to_owned().ok().map(TcpStream::from)
}

#[cfg(test)]
mod tests {
    use std::net::TcpListener;

    use super::*;

    #[test]
    fn only_the_connections_to_that_peer_stop_waiting() {
        let listeners = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let [runtime, other] = listeners.each_ref().map(|it| TcpStream::connect(it.local_addr().unwrap()).unwrap());
        turn_off_toward(&runtime.peer_addr().unwrap().to_string());
        assert!(runtime.nodelay().unwrap() && !other.nodelay().unwrap());
    }
}
