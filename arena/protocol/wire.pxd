import cython
from arena.rules.cards cimport numbers_in

cdef list _SIZED, _VALUE, _HAND, _PILE, _ACTIONS, _CARDS, _DEADWOOD
cdef object _PROMPT, _MINE, _PAST_ACTIONS, _PAST_CARDS, _fixed_part, _answer

@cython.locals(hand=bytes, pile=bytes, actions=bytes, mine=bytes, body=bytes)
cpdef bytes prompt(view, prompt_id, table, time_left_ms, seed)
@cython.locals(other=int, mine=bytes, theirs=bytes, laid_off=bytes, body=bytes)
cpdef bytes hand_end(table, int seat, standing, tuple history, result)
cpdef bytes answer(prompt_id, action, card)
