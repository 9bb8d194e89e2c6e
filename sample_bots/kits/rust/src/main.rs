//! Plumbing: the gRPC stream to the referee. Your code goes in strategy.rs.

#[macro_use]
mod output;

mod game;
mod strategy;
mod tables;

use std::{env, error::Error, process::ExitCode};

use prost::Message;
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::transport::Channel;

use game::pb::{self, play_request, play_response, referee_service_client::RefereeServiceClient};

const TABLES: u32 = 512;

fn main() -> ExitCode {
    output::mark_panics();
    let (Some(address), Some(token)) = (setting("ARENA_ADDRESS"), setting("ARENA_TOKEN")) else {
        eprintln!("This is a bot, and the arena starts it: try `arena check` with its folder.");
        return ExitCode::FAILURE;
    };
    let played = connect::open(&address, setting("ARENA_TLS_CA").as_deref())
        .and_then(|(runtime, channel)| runtime.block_on(play(channel, token)));
    let Err(error) = played else {
        return ExitCode::SUCCESS;
    };
    eprint!("Cannot play with the referee at {address}");
    for cause in std::iter::successors(Some(&*error), |&cause| cause.source()) {
        eprint!(": {cause}");
    }
    eprintln!();
    ExitCode::FAILURE
}

fn setting(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

async fn play(channel: Channel, token: String) -> Result<(), Box<dyn Error>> {
    let client = RefereeServiceClient::new(channel);
    let mut client = client.max_decoding_message_size(usize::MAX);

    let (outbox, requests) = tokio::sync::mpsc::unbounded_channel();
    // Sending fails only when the stream has ended, and the next read says why.
    let send = |kind| drop(outbox.send(pb::PlayRequest { kind: Some(kind) }));
    send(play_request::Kind::Hello(pb::Hello {
        token,
        tables: TABLES,
    }));
    let call = client.play(UnboundedReceiverStream::new(requests));
    let mut responses = call.await?.into_inner();

    let mut tables = tables::Tables::default();
    while let Some(response) = responses.message().await? {
        match response.kind {
            Some(play_response::Kind::Welcome(welcome)) => {
                tables.rules = welcome.rules.unwrap_or_default();
            }
            Some(play_response::Kind::Update(bytes)) => {
                let update = pb::Update::decode(bytes.as_slice())?;
                tables.update(update, |reply| send(play_request::Kind::Reply(reply)))?;
            }
            None => {} // A kind from a later version of the protocol.
        }
    }
    Ok(())
}
