import cython
from arena.rules.cards cimport Mask, bit_of
from arena.rules.hand cimport Hand
from arena.rules.legal cimport LegalMoves
from arena.rules.melds cimport melds_with
from arena.rules.solver cimport highest_value, least_deadwood

cdef int DISCARD, DISCARDING, DRAW, KNOCK, OFFER, PASS, TAKE, _DISCARDS, _WORTH_A_LOOK

@cython.final
cdef class ChoiceList:
    cdef public int count
    cdef readonly int taken
    cdef readonly bytearray actions, cards, deadwood
    cdef readonly Mask eleven
    cdef LegalMoves _legal

    @cython.locals(drawing=bint, knocks=bint, best=int, at=int, least=int, now=int)
    cpdef fill(self, Hand hand)
    @cython.locals(listed=int, leaves_upcard=bint, at=int, row=int)
    cpdef add_the_rest(self, Hand hand)
    @cython.locals(action=int)
    cpdef play(self, Hand hand, int row)
    cdef bint _worth_taking(self, Hand hand, int after, int now) except -1
    @cython.locals(most=int, left=int, at=int)
    cdef _add_discards(self, int least)
    cdef int _add(self, int action, int card, int deadwood) except -1
