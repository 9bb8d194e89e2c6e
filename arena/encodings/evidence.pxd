import cython
from arena.encodings.encoding cimport Seen, Sheet
from arena.rules.cards cimport Mask, bit_of, lowest_card
from arena.rules.hand cimport Hand
from arena.rules.melds cimport above, below, melds_with, same_rank, size_of
from arena.rules.solver cimport all_runs, value_of

cdef int DISCARD, DRAW, ENTRY, TAKE, _ONE, _PER_CARD
cdef Mask _CLUBS

@cython.final
cdef class Evidence:
    cdef Seen _seen
    cdef int turns, _rises, _thrown_back, _draws_since_take
    cdef Mask _just_refused
    cdef bytearray latest, _thrown_at, _inside, _beside

    @cython.locals(
        log=bytearray, latest=bytearray, taken=Mask, top=Mask, this_turn=Mask, last_turn=Mask, rank=int, move=int,
        action=int, card=int, bit=Mask,
    )
    cdef read(self, Hand hand, int seat, Seen seen)
    @cython.locals(card=int, todo=Mask, bit=Mask, total=int, way=int, meld=Mask, share=int)
    cdef _explain_takes(self)
    cdef int _likelihood(self, Mask meld) except -1
    @cython.locals(at=int)
    cdef progress(self, Sheet sheet)
    @cython.locals(bit=Mask, rank=Mask, near=Mask, further=Mask, value=int, possible=Mask, thrown_at=int)
    cdef card(self, int card, int stock, Sheet sheet)
    @cython.locals(total=int, way=int, pair=Mask, thirds=Mask)
    cdef int _open_melds(self, Mask bit, int first, int last) except -1

@cython.locals(meld=Mask, middle=Mask)
cdef Mask _meld_with(Mask bit, int way) noexcept
@cython.locals(card=int)
cdef _add(bytearray totals, Mask cards, int amount)
@cython.locals(uses=int)
cdef int _other_uses(Mask same, Mask near, Mask possible) except -1
cpdef Mask up_to(int value) noexcept
@cython.locals(up=Mask, down=Mask)
cpdef int runs_through(Mask bit, Mask cards) noexcept
@cython.locals(runs=Mask)
cpdef Mask ends_of(Mask melded) noexcept
