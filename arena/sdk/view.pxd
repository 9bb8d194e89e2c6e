import cython
from arena.sdk.moves cimport cards_of

cdef int DISCARD, TAKE
cdef dict _DECISIONS, CARDS
cdef object _DISCARD, listed_move
