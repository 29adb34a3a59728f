//! The signals that ask a server to stop.

use std::io;

#[cfg(unix)]
use tokio::signal::unix::{Signal, SignalKind, signal};

/// Ctrl-C, and the SIGTERM of a service manager. Each is caught from the moment that this is made.
pub struct Stop(#[cfg(unix)] [Signal; 2]);

#[cfg(unix)]
impl Stop {
    pub fn listen() -> io::Result<Self> {
        Ok(Self([signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?]))
    }

    pub async fn asked(&mut self) {
        let [interrupt, terminate] = &mut self.0;
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    }
}

#[cfg(not(unix))]
impl Stop {
    pub fn listen() -> io::Result<Self> {
        Ok(Self())
    }

    pub async fn asked(&mut self) {
        drop(tokio::signal::ctrl_c().await);
    }
}
