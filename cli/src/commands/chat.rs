//! `duocthu chat`.

use std::io::{self, BufReader, IsTerminal, Write};

use duocthu_adapters::wire;
use duocthu_core::agent::Call;
use duocthu_core::reply::Reply;
use duocthu_core::request::ChatRequest;

use super::ask::Asking;
use crate::input::Lines;
use crate::{Global, Outcome, output, terminal};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    asking: Asking,
}

pub async fn run(Args { asking }: Args, global: &Global) -> anyhow::Result<Outcome> {
    let agent = wire(global.formulary()?, &asking.settings).await?;
    let is_interactive = io::stdin().is_terminal();
    if is_interactive {
        output::note("Gõ câu hỏi rồi Enter. Gõ /1, /2… để chọn một gợi ý; Ctrl-D để thoát.");
    }
    let (mut last, mut refused) = (None::<Reply>, 0);
    let mut lines = Lines::new(BufReader::new(io::stdin()));
    for number in 1.. {
        if is_interactive {
            write!(io::stderr(), "\n› ")?;
        }
        let Some(line) = lines.next_line()? else { break };
        match request(&line, &asking, last.as_ref()) {
            Ok(None) => {}
            Ok(Some(request)) => {
                let reply = agent.turn(&request, Call::local()).await;
                terminal::show(&reply, global.json, terminal::Choices::Numbered)?;
                last = Some(reply);
            }
            Err(error) => {
                output::note(&format!("duocthu: line {number}: {error}"));
                refused += 1;
            }
        }
    }
    anyhow::ensure!(is_interactive || refused == 0, "{refused} line(s) got no answer");
    Ok(Outcome::Done)
}

/// None for a blank line.
fn request(line: &str, asking: &Asking, last: Option<&Reply>) -> anyhow::Result<Option<ChatRequest>> {
    anyhow::ensure!(!line.contains([char::REPLACEMENT_CHARACTER, '\0']), "the text is not UTF-8");
    let message = line.trim_start_matches('\u{feff}').trim();
    if message.is_empty() {
        return Ok(None);
    }
    let mut request = asking.request(message);
    // A bare number may be an age or a weight, so a choice has its slash.
    if let Some(choice) = message.strip_prefix('/').and_then(|digits| digits.parse::<usize>().ok()) {
        let chosen = last.and_then(|reply| reply.quick_replies.get(choice.checked_sub(1)?));
        let chosen = chosen.ok_or_else(|| anyhow::anyhow!("the last reply has no choice {message}"))?;
        request = ChatRequest { style: chosen.style.unwrap_or(request.style), ..ChatRequest::new(&chosen.message) };
    }
    request.conversation_id = last.map(|reply| reply.conversation_id.clone());
    request.validate()?;
    Ok(Some(request))
}
