// Plumbing: one strategy for each game, and its moves as answers.

package main

import (
	"fmt"
	"log"
	"runtime/debug"
	"strings"
	"time"

	"bot/pb"
)

// A wait is split among the moves of a reply, so a slow game must not share one with many.
const flushAfter = 50 * time.Millisecond

type tables struct {
	rules *pb.Rules
	games map[uint32]*game
}

type game struct {
	strategy Strategy
	failure  string
}

// update passes on the notices and answers every prompt, in as many replies as the thinking calls for.
func (t *tables) update(update *pb.Update, send func(*pb.Reply)) {
	defer deciding(0, 0, 0)
	for _, end := range update.GetHandEnds() {
		deciding(end.Table, end.HandNumber, 0)
		t.game(end.Table).attempt(func(strategy *Strategy) { strategy.HandEnded(end) })
	}
	for _, end := range update.GetGameEnds() {
		delete(t.games, end.Table)
	}
	reply, began := &pb.Reply{}, time.Now()
	for i, prompt := range update.GetPrompts() {
		reply.Answers = append(reply.Answers, t.answer(prompt))
		if i == len(update.Prompts)-1 || time.Since(began) >= flushAfter {
			send(reply)
			reply, began = &pb.Reply{}, time.Now()
		}
	}
}

func (t *tables) game(table uint32) *game {
	if t.games[table] == nil {
		t.games[table] = &game{}
	}
	return t.games[table]
}

func (t *tables) answer(prompt *pb.Prompt) *pb.Answer {
	deciding(prompt.Table, prompt.HandNumber, len(prompt.HistoryActions)+1)
	view, game := NewView(prompt, t.rules), t.game(prompt.Table)
	var move Move
	game.attempt(func(strategy *Strategy) {
		switch {
		case prompt.Decision == pb.Decision_DECISION_DISCARD:
			move = strategy.Discard(view)
		case strategy.WantsUpcard(view):
			move = view.Legal[0]
		default:
			move = view.Legal[1]
		}
	})
	if game.failure != "" {
		log.Println("Resigning at", view)
		return &pb.Answer{PromptId: prompt.Id, Action: pb.Action_ACTION_RESIGN, Reason: game.failure}
	}
	answer := &pb.Answer{PromptId: prompt.Id, Action: move.Action, Card: move.Card}
	for _, cards := range move.Melds {
		answer.Melds = append(answer.Melds, &pb.Meld{Cards: cards})
	}
	return answer
}

// attempt calls the strategy, unless it has panicked before.
func (g *game) attempt(call func(*Strategy)) {
	if g.failure != "" {
		return
	}
	defer func() {
		if problem := recover(); problem != nil {
			log.Printf("panic: %v\n%s", problem, debug.Stack())
			g.failure = strings.ToValidUTF8(fmt.Sprintf("%.200s", fmt.Sprint("panic: ", problem)), "?")
		}
	}()
	call(&g.strategy)
}
