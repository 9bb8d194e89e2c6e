import cython
from arena.encodings.choice_list cimport ChoiceList
from arena.encodings.encoding cimport Encoding, Seen, Sheet
from arena.encodings.evidence cimport Evidence, ends_of, runs_through, up_to
from arena.rules.cards cimport Mask, bit_of, lowest_card
from arena.rules.game cimport Game
from arena.rules.hand cimport Hand
from arena.rules.melds cimport arrange, best_layoffs, melds_with, same_rank, size_of
from arena.rules.solver cimport after_best_discard, all_runs, highest_value, least_deadwood, loose_cards, value_of

ctypedef Py_ssize_t Size

cdef int DISCARD, KNOCK, OVER, PASS, ROWS, _ONE, _PER_CHOICE, _LINKS
cdef Mask WHOLE_DECK
cdef bytes _NEEDS, _VALUES

cdef class Choices(Encoding):
    cdef ChoiceList _list
    cdef Evidence _evidence
    cdef Mask _shown, _outs, _theirs, _their_loose, _their_ends, _wanted, _spare
    cdef int _their_deadwood, _their_outs, _their_knocks, _their_gins
    cdef tuple _their_melds

    cpdef bint is_forced(self, Hand hand) except -1
    @cython.locals(row=int)
    cpdef allow(self, Hand hand, Sheet sheet)
    cpdef play(self, Hand hand, int action)
    @cython.locals(card=int, row=int, end=Size)
    cpdef observe(self, Game game, Hand hand, int seat, Sheet sheet)
    @cython.locals(draws=int, few=int, side=int, needs=cython.longlong, at=int)
    cdef _context(self, Game game, Hand hand, int seat, Sheet sheet)
    @cython.locals(
        start=Size, action=int, deadwood=int, limit=int, gone=Mask, kept=Mask, loose=Mask, taken=Mask, top=int,
        count=int, ends=Mask, few=int, card=int, bit=Mask, at=Size,
    )
    cdef _choice(self, Hand hand, int row, Sheet sheet)
    @cython.locals(
        deadwood=int, top=int, todo=Mask, data=bytearray, card=int, outs=Mask, knocks=int, gins=int, shed=int, once=Mask, twice=Mask,
        thrice=Mask, ways=int, bit=Mask, at=Size, after=int, left=Mask, melded=Mask,
    )
    cdef _next_draw(self, Mask kept, Mask loose, int limit, Size links, Sheet sheet)
    @cython.locals(same=int)
    cdef int _ways(self, Mask bit) except -1
    @cython.locals(end=Size, row=int)
    cpdef reveal(self, Hand hand, Sheet sheet)
    @cython.locals(loose=Mask, deadwood=int, todo=Mask, wanted=Mask, top=int, spare=Mask, bit=Mask, after=int)
    cdef _study(self, Hand hand, Mask theirs)
    @cython.locals(theirs=Mask, deadwood=int, gone=Mask, kept=Mask, fed=int, margin=int)
    cdef _secrets(self, Hand hand, int row, Sheet sheet)
