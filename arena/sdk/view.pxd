import cython
from arena.rules.cards cimport Mask, cards_in, cards_of, mask_of
from arena.sdk.moves cimport best_discards_of, held_by_opponent, history_of, moves_of

cdef int BIG_GIN, DISCARD, KNOCK, PASS, TAKE
cdef dict _DECISIONS, CARDS
cdef object _DISCARD
