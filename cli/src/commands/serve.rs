//! `duocthu serve`.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use axum::serve::ListenerExt;
use duocthu_adapters::{Settings, wire};
use duocthu_api::{ImageFolder, Options, SignIn};
use tokio::net::TcpListener;
use tokio::sync::oneshot;

use crate::stop::Stop;
use crate::{Global, Outcome, output};

/// Beyond a turn's budget, for its request to arrive and its reply to leave.
const SPARE: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
pub struct Address {
    /// 0 picks a free port
    #[arg(long, default_value_t = 8080, env = "DUOCTHU_PORT")]
    pub port: u16,
    /// The address to listen on. The server itself signs nobody in
    #[arg(long, default_value = "127.0.0.1", env = "DUOCTHU_HOST")]
    pub host: String,
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    address: Address,
    /// Where the page sends users to sign in, when a gateway in front checks their tokens
    #[arg(long, hide = true, requires = "sign_in_client")]
    sign_in_domain: Option<String>,
    #[arg(long, hide = true, requires = "sign_in_domain")]
    sign_in_client: Option<String>,
    #[command(flatten)]
    settings: Settings,
}

pub async fn run(args: Args, global: &Global) -> anyhow::Result<Outcome> {
    let Args { address: Address { port, host }, sign_in_domain, sign_in_client, settings } = args;
    let agent = Arc::new(wire(global.formulary()?, &settings).await?);
    let sign_in = sign_in_domain.zip(sign_in_client).map(|(domain, client)| SignIn::new(&domain, &client, "openid"));
    let options = Options {
        images: global.pack.as_deref().map(|pack| Arc::new(ImageFolder::beside(pack)) as _),
        sign_in: sign_in.transpose()?,
    };
    let listener = TcpListener::bind((host.as_str(), port))
        .await
        .with_context(|| format!("cannot listen on {host}:{port}; choose another with --host or --port"))?;
    let mut stop = Stop::listen()?;
    let url = format!("http://{}", listener.local_addr()?);
    output::note(&format!("{}\nOpen {url}", agent.formulary().source().edition));
    if global.json {
        output::json(&serde_json::json!({ "url": url }))?;
    }
    // Stage events are small, and must not wait to fill a packet.
    let listener = listener.tap_io(|connection| drop(connection.set_nodelay(true)));
    let (close, closed) = oneshot::channel::<()>();
    let server = axum::serve(listener, duocthu_api::all(agent, options));
    // A client that stalls must not keep the server up for ever.
    let patience = async {
        stop.asked().await;
        drop(close);
        drop(tokio::time::timeout(settings.budget_ms + SPARE, stop.asked()).await);
    };
    tokio::select! {
        served = server.with_graceful_shutdown(async { drop(closed.await) }).into_future() => served?,
        () = patience => output::note("duocthu: stopped with requests still open"),
    }
    Ok(Outcome::Done)
}
