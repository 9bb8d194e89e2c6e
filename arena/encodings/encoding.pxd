import cython
from arena.rules.cards cimport Mask, bit_of, lowest_card
from arena.rules.game cimport Game
from arena.rules.hand cimport Hand
from arena.rules.legal cimport LegalMoves

cdef int DISCARD, DRAW, ENTRY, KNOCK, PASS, TAKE
cdef Mask WHOLE_DECK

@cython.final
cdef class Seen:
    cdef public Mask mine, pile, upcard, unseen, known, shown, thrown, passed
    cdef Mask _top, _my_thrown, _my_passed
    cdef Hand _hand
    cdef int _moves, _seat

    @cython.locals(move=int, at=Py_ssize_t)
    cpdef read(self, Hand hand, int seat)
    cdef void _turn_to(self, int seat) noexcept
    cdef void _watch(self, int action, Mask card) noexcept

@cython.final
cdef class Sheet:
    cdef readonly bytearray data
    cdef public Py_ssize_t at
    cdef bytes _zeros

    cdef inline int put(self, long long number) except -1
    cdef int plane(self, Mask cards) except -1

cdef class Encoding:
    cdef readonly int size, actions, hidden_size
    cdef public Seen seen
    cdef LegalMoves legal

    cpdef observe(self, Game game, Hand hand, int seat, Sheet sheet)
    cpdef allow(self, Hand hand, Sheet sheet)
    cpdef reveal(self, Hand hand, Sheet sheet)
    cpdef play(self, Hand hand, int action)
    cpdef bint is_forced(self, Hand hand) except -1
