import cython
from arena.rules.cards cimport Mask

cdef Mask _ACES, _RUN_STARTS
cdef bytes _VALUE, _LOOSE, _HIGHEST, _LOWEST

cpdef int value_of(Mask mask) except -1
cpdef int outside_runs(Mask mask) except -1
@cython.locals(c=Mask, d=Mask, h=Mask, s=Mask)
cdef Mask _set_ranks(Mask mask) noexcept
@cython.locals(starts=Mask)
cpdef Mask all_runs(Mask mask) noexcept
cpdef int highest_value(Mask mask) except -1
@cython.locals(ranks=Mask, rank=Mask, held=Mask, choice=Mask, at=int, shift=int)
cpdef list set_choices(Mask mask)
cpdef int least_deadwood(Mask mask) except -1
@cython.locals(rank=Mask, held=Mask, best=int, shift=int)
cdef int _search(Mask mask, Mask ranks) except -1
@cython.locals(sets=Mask, runs=Mask, best=Mask, left=Mask)
cpdef Mask loose_cards(Mask mask) except? 1
@cython.locals(sets=Mask, runs=Mask, loose=Mask, best=int, todo=Mask, total=int, bit=Mask)
cpdef int after_best_discard(Mask mask, Mask kept) except -1
@cython.locals(
    ranks=Mask, melding=Mask, fours=Mask, rest=Mask, total=int, count=int, listed=Mask, first=int, suit=Mask,
    todo=Mask, others=int, rank=int, bit=Mask,
)
cpdef int without_each(Mask mask, Mask kept, bytearray cards, bytearray left) except -1
