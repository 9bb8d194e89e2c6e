import cython

ctypedef unsigned long long Mask

cdef Mask _ONE
cdef bytes _POWER
cdef tuple _DECK
cdef list _CLUBS, _DIAMONDS, _HEARTS, _SPADES

cpdef Mask bit_of(int card) except 0
cpdef int lowest_card(Mask mask) except -1
@cython.locals(mask=Mask, bit=Mask)
cpdef Mask mask_of(cards) except? 1
cpdef bytes numbers_in(Mask mask)
cpdef bytes as_bytes(numbers)
cpdef tuple cards_of(numbers)
cpdef tuple cards_in(Mask mask)
