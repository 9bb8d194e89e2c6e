//! Plumbing: one strategy for each game, and its moves as answers.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use prost::{DecodeError, Message};

use crate::game::{Action, Decision, Prompt, Rules, View, pb};
use crate::output::IN_HAND;
use crate::strategy::Strategy;

/// A wait is split among the moves of a reply, so a slow game must not share one with many.
const FLUSH: Duration = Duration::from_millis(50);

#[derive(Default)]
pub struct Tables {
    pub rules: Rules,
    games: HashMap<u32, Game>,
}

impl Tables {
    /// Passes on the notices and answers every prompt, in as many replies as the thinking calls for.
    pub fn update(
        &mut self,
        update: pb::Update,
        mut send: impl FnMut(pb::Reply),
    ) -> Result<(), DecodeError> {
        for end in &update.hand_ends {
            IN_HAND.set(Some((end.table, end.hand_number, 0)));
            let game = self.games.entry(end.table).or_default();
            game.attempt(|strategy| strategy.hand_ended(end));
        }
        for end in &update.game_ends {
            self.games.remove(&end.table);
        }
        let (mut reply, mut began) = (pb::Reply::default(), Instant::now());
        let mut prompt = Prompt::default(); // One for all, so that its lists keep their memory.
        for bytes in &update.prompts {
            prompt.clear();
            prompt.merge(bytes.as_slice())?;
            reply.answers.push(self.answer(&prompt));
            if began.elapsed() >= FLUSH {
                send(std::mem::take(&mut reply));
                began = Instant::now();
            }
        }
        IN_HAND.set(None);
        if !reply.answers.is_empty() {
            send(reply);
        }
        Ok(())
    }

    fn answer(&mut self, prompt: &Prompt) -> pb::Answer {
        let step = prompt.history_actions.len() + 1;
        IN_HAND.set(Some((prompt.table, prompt.hand_number, step)));
        let view = View::new(prompt, &self.rules);
        let game = self.games.entry(prompt.table).or_default();
        let chosen = game.attempt(|strategy| match prompt.decision() {
            Decision::Discard => strategy.discard(&view),
            _ if strategy.wants_upcard(&view) => view.legal[0].clone(),
            _ => view.legal[1].clone(),
        });
        let mut answer = pb::Answer {
            prompt_id: prompt.id,
            ..Default::default()
        };
        if let Some(chosen) = chosen {
            answer.set_action(chosen.action);
            answer.set_card(chosen.card);
            for meld in chosen.melds {
                let cards = meld.into_iter().map(i32::from).collect();
                answer.melds.push(pb::Meld { cards });
            }
        } else {
            eprintln!("Resigning at {view}");
            answer.set_action(Action::Resign);
            answer.reason = game.failure.clone().unwrap_or_default();
        }
        answer
    }
}

#[derive(Default)]
struct Game {
    strategy: Option<Strategy>,
    failure: Option<String>,
}

impl Game {
    /// Calls the strategy, unless it has panicked before. Rust itself logs the backtrace.
    fn attempt<T>(&mut self, call: impl FnOnce(&mut Strategy) -> T) -> Option<T> {
        if self.failure.is_some() {
            return None;
        }
        let call = AssertUnwindSafe(|| call(self.strategy.get_or_insert_default()));
        let result = catch_unwind(call);
        if let Err(panic) = &result {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied());
            let reason = format!("panic: {}", text.unwrap_or("see the log"));
            self.failure = Some(reason.chars().take(200).collect());
        }
        result.ok()
    }
}
