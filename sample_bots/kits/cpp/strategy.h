// Your strategy. Each game gets a Strategy of its own, and an exception resigns that game only.
#pragma once

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <iostream>
#include <vector>

#include "game.h"

class Strategy {
 public:
  // True takes view.upcard(). False draws from the stock, or passes at the opening offer.
  bool wants_upcard(const View& view) {
    // Each legal move comes with the least deadwood that it leaves.
    const Move &take = view.legal[0], &decline = view.legal[1];
    return take.deadwood <= int(view.prompt.knock_limit()) || decline.deadwood - take.deadwood >= kWorthTaking;
  }

  // Ends the turn with one of view.knocks() or view.discards().
  Move discard(const View& view) {
    if (auto knocks = view.knocks(); !knocks.empty()) return knocks[0];  // Best first. Always wise?
    // The history in view.prompt tells what the opponent took, and so which discards are safe.
    Move best;
    int least = INT_MAX;
    for (const Move& move : view.discards()) {
      if (move.deadwood >= least) continue;  // Its partners could only add to that.
      const int cost = move.deadwood + kWorthKeeping * partners(move.card, view.hand);
      if (cost < least) {
        best = move;
        least = cost;
      }
    }
    return best;
  }

  // Both hands are shown here: a chance to learn how this opponent plays.
  void hand_ended(const pb::HandEnd& /*end*/) {}

 private:
  // The deadwood that an upcard must save. Taking it shows your hand and gives up a draw.
  static constexpr int kWorthTaking = 7;
  // The deadwood worth carrying for each card that another could meld with.
  static constexpr int kWorthKeeping = 1;

  // How many cards of the hand have the rank of `card`, or are next to it in its suit.
  static int partners(Card card, const std::vector<Card>& hand) {
    return std::count_if(hand.begin(), hand.end(), [&](Card other) {
      return std::abs(rank(other) - rank(card)) == (suit(other) == suit(card) ? 1 : 0);
    });
  }
};
