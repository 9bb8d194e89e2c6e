// Plumbing: one strategy for each game, and its moves as answers. Your code goes in strategy.h.

#include <chrono>
#include <exception>
#include <iostream>
#include <optional>
#include <string>
#include <unordered_map>

#include "game.h"
#include "output.h"
#include "referee.h"
#include "strategy.h"

namespace {

constexpr unsigned kTables = 512;
// A wait is split among the moves of a reply, so a slow game must not share one with many.
constexpr std::chrono::milliseconds kFlush{50};

struct Game {
  std::optional<Strategy> strategy;
  std::string failure;

  // Calls the strategy, unless it has thrown before.
  template <typename Call>
  void attempt(Call call) {
    if (!failure.empty()) return;
    try {
      return call(strategy ? *strategy : strategy.emplace());
    } catch (const std::exception& error) {
      failure = std::string("exception: ") + error.what();
    } catch (...) {
      failure = "exception: not a std::exception";
    }
    std::cerr << failure << '\n';
    failure = failure.substr(0, 200);
    for (char& c : failure) c = (c & 0x80) ? '?' : c;  // Bytes that are not UTF-8 would spoil the whole reply.
  }
};

class Tables {
 public:
  // Passes on the notices and answers every prompt, in as many replies as the thinking calls for.
  void receive(const pb::PlayResponse& response, const Send& send) {
    if (response.has_welcome()) rules_ = response.welcome().rules();
    const pb::Update& update = response.update();
    for (const auto& end : update.hand_ends()) {
      output_.deciding(end.table(), end.hand_number(), 0);
      games_[end.table()].attempt([&](Strategy& strategy) { strategy.hand_ended(end); });
    }
    for (const auto& end : update.game_ends()) games_.erase(end.table());

    auto began = std::chrono::steady_clock::now();
    for (const auto& prompt : update.prompts()) {
      output_.deciding(prompt.table(), prompt.hand_number(), prompt.history_actions_size() + 1);
      decide(View(prompt, rules_), *request_.mutable_reply()->add_answers());
      if (std::chrono::steady_clock::now() - began >= kFlush) {
        flush(send);
        began = std::chrono::steady_clock::now();
      }
    }
    output_.deciding(0, 0, 0);
    flush(send);
  }

 private:
  void flush(const Send& send) {
    if (request_.reply().answers().empty()) return;
    send(request_);
    request_.mutable_reply()->clear_answers();  // This keeps their memory for the next ones.
  }

  void decide(const View& view, pb::Answer& answer) {
    Game& game = games_[view.prompt.table()];
    Move move;
    game.attempt([&](Strategy& strategy) {
      const bool drawing = view.prompt.decision() != pb::DECISION_DISCARD;
      move = drawing ? view.legal[strategy.wants_upcard(view) ? 0 : 1] : strategy.discard(view);
    });
    if (!game.failure.empty()) {
      std::cerr << "Resigning at " << view << '\n';
      move = Move{pb::ACTION_RESIGN};
      answer.set_reason(game.failure);
    }
    answer.set_prompt_id(view.prompt.id());
    answer.set_action(move.action);
    answer.set_card(pb::Card(move.card));
    for (const auto& cards : move.melds) answer.add_melds()->mutable_cards()->Add(cards.begin(), cards.end());
  }

  MarkedOutput& output_ = MarkedOutput::get();
  pb::Rules rules_;
  pb::PlayRequest request_;
  std::unordered_map<uint32_t, Game> games_;
};

}  // namespace

int main() {
  std::cout << std::unitbuf;  // So that what was printed before a crash reaches the log.
  Tables tables;
  return play(kTables, [&](const pb::PlayResponse& response, const Send& send) { tables.receive(response, send); });
}
