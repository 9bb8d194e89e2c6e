import cython
from arena.rules.cards cimport Mask, as_bytes, bit_of

cdef int DISCARD
cdef list _MOVES, _EVENTS

@cython.locals(at=int)
cpdef listed_move(int action, int card, int deadwood)
@cython.locals(actions=bytes, cards=bytes, left=bytes, at=int)
cpdef list moves_of(prompt, int lowest, int highest)
@cython.locals(cards=bytes, left=bytes, count=int, least=int, at=int)
cpdef list best_discards_of(prompt)
@cython.locals(mine=bytes, actions=bytes, cards=bytes, move=int, at=int)
cpdef tuple history_of(message)
@cython.locals(mine=bytes, actions=bytes, cards=bytes, held=Mask, move=int)
cpdef Mask held_by_opponent(prompt) except? 1
