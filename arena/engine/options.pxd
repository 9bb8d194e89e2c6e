import cython
from cpython.array cimport array
from arena.encodings.choice_list cimport ChoiceList
from arena.encodings.choices cimport Choices
from arena.encodings.encoding cimport Seen, Sheet
from arena.engine cimport layers
from arena.engine.prospects cimport dearest, partners, write_prospects
from arena.rules.cards cimport Mask, bit_of, lowest_card
from arena.rules.game cimport Game
from arena.rules.hand cimport Hand
from arena.rules.melds cimport arrange, size_of
from arena.rules.scoring cimport showdown
from arena.rules.solver cimport after_best_discard, highest_value, value_of

cdef int BIG_GIN, DISCARD, DISCARDING, KNOCK
cdef int _CONTEXT, _TRUTHS, _FACTS, _PER_CARD, _PER_CHOICE, _PROGRESS, _PLANES, _SLOTS, _DESCRIPTION
cdef int _HELD, _LOOSE, _WANTED, _LAID_OFF, _SPARE, _DRAWN, _LOOKS_SAFE, _LOOKS_UNSAFE
cdef int _SUMS_AT, _SLOTS_AT, _STAKES_AT, _PARITY_AT, _THEIR_LOOSE_AT, _SECRETS_AT, _THEIR_HAND_AT
cdef Mask WHOLE_DECK
cdef double _RATING_ONE
cdef bytes _BLANK, _CHANCES, _SUMMED

@cython.final
cdef class Options(Choices):
    cdef readonly ChoiceList moves
    cdef readonly int sensible
    cdef readonly double level
    cdef readonly object stakes
    cdef readonly Sheet context
    cdef readonly array evidence, player_inputs, critic_inputs, odds, beliefs, truths
    cdef list _reader, _player, _critic, _stakes_by_seat
    cdef tuple _standing
    cdef Hand _hand
    cdef Sheet _scratch, _descriptions
    cdef Mask _described, _safe, _unsafe
    cdef bint _last_turn
    cdef array _sums

    @cython.locals(at=int, worth=cython.longlong, draws=int)
    cpdef look(self, Game game, Hand hand, bint every_move=*)
    cdef _stakes_of(self, Game game, Hand hand)
    cdef int _put_both(self, int at, int number) except -1
    @cython.locals(best=int, option=int, rating=double, best_rating=double)
    cpdef int best_rated(self) except -1
    cpdef weigh(self, int card)
    @cython.locals(todo=Mask, loose=int, card=int, at=int, truth=int, odds=int)
    cpdef believe(self)
    @cython.locals(bit=Mask, at=int, in_stock=int, loose=int)
    cdef int _infer(self, int card, array facts) except -1
    cpdef double rate(self, int option) except? -1
    @cython.locals(card=int, bit=Mask, at=int)
    cpdef suppose(self, Mask theirs)
    @cython.locals(unseen=Mask, loose=Mask, stock=int, lonely=Mask, todo=Mask, gain=int, nearly_gin=int, after=int, few=int, _=int)
    cdef _describe_their_hand(self)
    @cython.locals(action=int)
    cpdef bint ends_hand(self, int option) except -1
    cpdef double judge(self, int option) except? -1
    @cython.locals(kept=Mask)
    cdef double _ending_worth(self, int option) except? -1
    @cython.locals(data=bytearray, start=int, at=int, slot=int, written=int, card=int)
    cdef _write(self, int option, array facts, array inputs)
    @cython.locals(gone=Mask)
    cdef _describe(self, int option)
