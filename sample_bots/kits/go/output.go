// Plumbing: marks each line of the log package with the table being decided, so that the arena can sort the
// log into games. What fmt.Println prints cannot be marked, and is only in the whole log.

package main

import (
	"fmt"
	"log"
	"os"
	"strings"
	"sync/atomic"
)

// The table, the hand and the move in one word, since any goroutine may log. Zero between decisions.
var inHand atomic.Uint64

func deciding(table, hand uint32, move int) {
	inHand.Store(uint64(table)<<32 | uint64(hand)<<16 | uint64(move))
}

type markedLog struct{}

func (markedLog) Write(text []byte) (int, error) {
	mark := ""
	if at := inHand.Load(); at != 0 {
		mark = fmt.Sprintf("\x1e%d %d %d\x1e", at>>32, uint16(at>>16), uint16(at))
	}
	lines := strings.ReplaceAll(strings.TrimSuffix(string(text), "\n"), "\n", "\n"+mark)
	_, err := fmt.Fprintln(os.Stderr, mark+lines)
	return len(text), err
}

func init() {
	log.SetFlags(0)
	if os.Getenv("ARENA_MARK_OUTPUT") == "1" {
		log.SetOutput(markedLog{})
	}
}
