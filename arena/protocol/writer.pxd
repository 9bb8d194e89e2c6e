import cython
from arena.rules.cards cimport Mask, lowest_card
from arena.rules.hand cimport Hand
from arena.rules.legal cimport LegalMoves
from arena.rules.melds cimport size_of

ctypedef unsigned int Word
ctypedef size_t Size  # Unsigned, an index needs one check and not two.

cdef int _FIXED_SIZE, _ROOM, _VALUE, _SIZED, ENTRY

@cython.final
cdef class Writer:
    cdef readonly LegalMoves legal
    cdef bytearray _data
    cdef Size _size

    cpdef bytes take(self)
    cpdef add(self, bytes entry)
    @cython.locals(at=int)
    cpdef bytes standing(self, standing)
    @cython.locals(pile=Size, moves=Size, lists=Size, data=bytearray, at=Size, count=Size, index=Size)
    cpdef prompt(self, Hand hand, bytes standing, Word prompt_id, Word table, Word time_left_ms, Word seed)
    @cython.locals(side=int, meld=Mask, points=tuple, deadwood=tuple, hands=tuple, melds=tuple)
    cpdef bytes hand_end(self, Word table, int seat, standing, Hand hand, result)
    @cython.locals(needed=Py_ssize_t)
    cdef int _make_room(self, Hand hand) except -1
    @cython.locals(data=bytearray, at=Size)
    cdef inline int _varint(self, Size number) except -1
    @cython.locals(data=bytearray, at=Size)
    cdef inline int _field(self, int field, int kind, Size number) except -1
    @cython.locals(data=bytearray, at=Size, index=int)
    cdef inline int _fixed(self, int field, Word number) except -1
    @cython.locals(data=bytearray, at=Size)
    cdef int _cards(self, int field, Mask mask) except -1
    cdef int _history(self, int field, Hand hand, int seat) except -1
    @cython.locals(data=bytearray, at=Size, index=Size)
    cdef inline int _column(self, int field, bytearray source, Size start, Size step, Size count) except -1
