import cython
from cpython.array cimport array
from arena.encodings.evidence cimport ends_of, up_to
from arena.engine cimport layers
from arena.engine.options cimport Options
from arena.engine.prospects cimport completing, partners
from arena.rules.cards cimport Mask, bit_of, lowest_card
from arena.rules.melds cimport same_rank, size_of
from arena.rules.solver cimport all_runs, highest_value, loose_cards, value_of

cdef int _CONTEXT, _FACTS, _TRIES
cdef long long _MODULUS
cdef list _MELDS, _BYTES

@cython.final
cdef class Sampler:
    cdef readonly array inputs
    cdef Options _options
    cdef list _sifter
    cdef bytearray _meld_urn, _loose_urn
    cdef long long _state
    cdef int _at, _expected_melded, _expected_deadwood

    @cython.locals(card=int, loose=int, place=int, meld=Mask, todo=Mask, product=int, root=int)
    cpdef prepare(self, seed)
    @cython.locals(melded=Mask, todo=Mask, more=Mask, hand=Mask, card=int, goal=int, gap=int)
    cpdef Mask draft(self) except 0
    @cython.locals(meld=Mask, _=int)
    cdef Mask _meld(self, Mask melded, Mask through) except? 1
    @cython.locals(ticket=int, card=int)
    cdef Mask _extension(self, Mask melded, Mask ends) except? 1
    cdef int _melded_chance(self, int card) except -1
    cdef int _below(self, int limit) except -1
    @cython.locals(loose=Mask, melded=Mask, ends=Mask, wanted=Mask, lonely=Mask, dearer=Mask, deadwood=int, size=int, at=int)
    cpdef double sift(self, Mask hand) except? -1
    cdef int _put_refusals(self, Mask cards) except -1
    @cython.locals(held=int, loose=int, at=int)
    cdef int _put_odds(self, Mask cards) except -1
    cdef int _put(self, int number) except -1
