import cython
from arena.rules.cards cimport Mask, bit_of, cards_in
from arena.rules.solver cimport all_runs, least_deadwood, outside_runs, set_choices

cdef Mask _ACES, _NOT_ACES, _NOT_KINGS
cdef bytes _SIZE
cdef dict _BITS
cdef int _MOST_CARDS
cdef object Card

@cython.locals(mask=Mask, bit=Mask)
cpdef bint makes_meld(card, cards) except -1
cdef Mask _checked_bit(card) except 0
@cython.locals(mask=Mask, bit=Mask)
cdef Mask _hand_mask(cards) except 1
@cython.locals(same=Mask, up=Mask, down=Mask)
cpdef bint melds_with(Mask card, Mask mask) noexcept
cpdef Mask same_rank(Mask mask) noexcept
cpdef Mask above(Mask mask) noexcept
cpdef Mask below(Mask mask) noexcept
@cython.locals(run=Mask)
cdef Mask _run_from(Mask card, Mask mask) noexcept
cdef Mask _lowest(Mask mask) noexcept
cpdef int size_of(Mask mask) except -1
@cython.locals(low=Mask)
cpdef bint is_meld(Mask mask) except -1
@cython.locals(sets=Mask, best=int, choice=Mask, cost=int, runs=Mask, rest=Mask, low=Mask, meld=Mask)
cpdef tuple arrange(Mask mask)
@cython.locals(meld=Mask, low=Mask, fourth=Mask, laid_off=Mask, best=int, choice=Mask, cost=int)
cpdef Mask best_layoffs(Mask defender, melds) except? 1
@cython.locals(before=int, chain=Mask, at=int)
cdef _extend(list choices, Mask end, Mask defender, bint upwards)
