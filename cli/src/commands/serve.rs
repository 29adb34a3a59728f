//! `duocthu serve`.

use std::sync::Arc;

use anyhow::Context;
use axum::serve::ListenerExt;
use duocthu_adapters::{Settings, telemetry, wire};
use duocthu_api::{ImageFolder, Options, SignIn};
use tokio::net::TcpListener;

use crate::{Global, Outcome, output};

#[derive(clap::Args)]
pub struct Args {
    /// 0 picks a free port
    #[arg(long, default_value_t = 8080, env = "DUOCTHU_PORT")]
    port: u16,
    /// The address to listen on. The server itself signs nobody in
    #[arg(long, default_value = "127.0.0.1", env = "DUOCTHU_HOST")]
    host: String,
    /// Where the page sends users to sign in, when a gateway in front checks their tokens
    #[arg(long, hide = true, requires = "sign_in_client")]
    sign_in_domain: Option<String>,
    #[arg(long, hide = true, requires = "sign_in_domain")]
    sign_in_client: Option<String>,
    #[command(flatten)]
    settings: Settings,
}

pub async fn run(args: Args, global: &Global) -> anyhow::Result<Outcome> {
    let Args { port, host, sign_in_domain, sign_in_client, settings } = args;
    telemetry::log_to_stderr();
    let agent = Arc::new(wire(global.formulary()?, &settings).await?);
    let sign_in = sign_in_domain.zip(sign_in_client).map(|(domain, client)| SignIn::new(&domain, &client, "openid"));
    let options = Options {
        images: global.pack.as_deref().map(|pack| Arc::new(ImageFolder::beside(pack)) as _),
        sign_in: sign_in.transpose()?,
    };
    let listener = TcpListener::bind((host.as_str(), port))
        .await
        .with_context(|| format!("cannot listen on {host}:{port}; choose another with --host or --port"))?;
    let url = format!("http://{}", listener.local_addr()?);
    output::note(&format!("{}\nOpen {url}", agent.formulary().source().edition));
    if global.json {
        output::json(&serde_json::json!({ "url": url }))?;
    }
    // Stage events are small, and must not wait to fill a packet.
    let listener = listener.tap_io(|connection| drop(connection.set_nodelay(true)));
    let interrupted = async { drop(tokio::signal::ctrl_c().await) };
    axum::serve(listener, duocthu_api::all(agent, options)).with_graceful_shutdown(interrupted).await?;
    Ok(Outcome::Done)
}
