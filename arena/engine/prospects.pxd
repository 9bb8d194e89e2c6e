import cython
from arena.encodings.encoding cimport Sheet
from arena.encodings.evidence cimport ends_of, runs_through
from arena.rules.cards cimport Mask, bit_of, lowest_card
from arena.rules.melds cimport above, below, same_rank, size_of
from arena.rules.solver cimport highest_value, loose_cards, value_of

cdef int _PLANES, _SLOTS
cdef Mask _KINGS

@cython.locals(
    loose=Mask, data=bytearray, before_first=Py_ssize_t, once=Mask, twice=Mask, thrice=Mask, baited=Mask, todo=Mask,
    card=int, bit=Mask, at=Py_ssize_t, left=Mask, melded=Mask, lowness=int, same_ranks=Mask, beside=Mask, near=Mask,
    same=int, _=int,
)
cpdef write_prospects(Mask kept, Mask gone, Mask outs, Mask unseen, Sheet sheet)
@cython.locals(rank=Mask)
cpdef Mask dearest(Mask cards) noexcept
@cython.locals(up=Mask, down=Mask)
cpdef Mask completing(Mask cards) noexcept
@cython.locals(up=Mask, down=Mask)
cpdef Mask partners(Mask cards) noexcept
cdef Mask _other_suits(Mask cards) noexcept
