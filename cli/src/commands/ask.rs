//! `duocthu ask`.

use duocthu_adapters::{Settings, wire};
use duocthu_core::agent::Call;
use duocthu_core::request::{ChatRequest, Style};

use crate::{Global, Outcome, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// In Vietnamese, with or without accents
    #[arg(required = true)]
    question: Vec<String>,
    #[command(flatten)]
    asking: Asking,
}

/// What `ask` and `chat` share.
#[derive(clap::Args)]
pub struct Asking {
    /// Answer in the book's own words, even with a model set
    #[arg(long)]
    quote: bool,
    #[command(flatten)]
    pub settings: Settings,
}

impl Asking {
    pub fn request(&self, message: &str) -> ChatRequest {
        ChatRequest { style: if self.quote { Style::Quote } else { Style::Auto }, ..ChatRequest::new(message) }
    }
}

pub async fn run(args: Args, global: &Global) -> anyhow::Result<Outcome> {
    let request = args.asking.request(&args.question.join(" "));
    request.validate()?;
    let agent = wire(global.formulary()?, &args.asking.settings).await?;
    terminal::show(&agent.turn(&request, Call::local()).await, global.json, terminal::Choices::Listed)?;
    Ok(Outcome::Done)
}
