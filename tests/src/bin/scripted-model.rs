//! `scripted-model SCRIPT`: serves the scripted model on a free loopback port, and prints its URL.

use std::error::Error;
use std::io::{self, Write};

use duocthu_tests::converse::Server;

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let server = Server::start(std::env::args().nth(1).as_deref().unwrap_or("faithful").parse()?).await?;
    writeln!(io::stdout(), "{}", server.url())?;
    Ok(tokio::signal::ctrl_c().await?)
}
