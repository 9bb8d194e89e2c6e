import cython
from cpython.array cimport array
from arena.encodings.choice_list cimport ChoiceList
from arena.encodings.choices cimport Choices
from arena.encodings.encoding cimport Seen, Sheet
from arena.engine cimport layers
from arena.rules.cards cimport Mask, bit_of
from arena.rules.game cimport Game
from arena.rules.hand cimport Hand
from arena.rules.melds cimport arrange, size_of
from arena.rules.scoring cimport showdown
from arena.rules.solver cimport highest_value

cdef int BIG_GIN, DISCARD, DISCARDING, KNOCK
cdef int _CONTEXT, _EVIDENCE, _TRUTHS, _PLAYER_INPUTS, _PER_CHOICE, _LINKS, _SUMS_AT, _STAKES_AT, _MOST_LINKS
cdef double _RATING_ONE
cdef bytes _BLANK, _CHANCES

@cython.final
cdef class Options(Choices):
    cdef readonly ChoiceList moves
    cdef readonly int sensible
    cdef readonly double level
    cdef readonly object stakes
    cdef readonly Sheet context
    cdef readonly array evidence, player_inputs, critic_inputs, odds, beliefs, truths
    cdef list _reader, _player, _critic
    cdef Hand _hand
    cdef Sheet _scratch
    cdef Mask _described
    cdef int _believed_loose
    cdef bint _last_turn
    cdef bytearray _numbers, _links
    cdef array _link_counts

    @cython.locals(at=int, worth=cython.longlong, takes=int)
    cpdef look(self, Game game, Hand hand)
    cdef int _put_both(self, int at, int number) except -1
    @cython.locals(at=int)
    cpdef weigh(self, int card)
    @cython.locals(card=int, truth=int, odds=int)
    cpdef believe(self)
    cpdef double rate(self, int option) except? -1
    @cython.locals(card=int, bit=Mask, at=int)
    cpdef suppose(self, Mask theirs)
    @cython.locals(action=int)
    cpdef bint ends_hand(self, int option) except -1
    @cython.locals(at=int)
    cpdef double judge(self, int option) except? -1
    @cython.locals(kept=Mask)
    cdef double _ending_worth(self, int option) except? -1
    @cython.locals(at=int, link=int, end=int, plane=int, weight=int, held=int, loose=int, wanted=int, laid_off=int, spare=int)
    cdef _write(self, int option, array of_cards, array inputs)
    @cython.locals(at=int, link=int, plane=int, card=int, weight=int)
    cdef _describe(self, int option)
