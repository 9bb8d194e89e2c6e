import cython
from arena.protocol cimport wire

cdef object Move, View

@cython.final
cdef class Tables:
    cdef object _new_bot, _rules
    cdef dict _bots, _failures

    cdef _bot(self, table)
    cdef bytes _answer(self, prompt)
    cdef _notify(self, table, str method, decode, notice)
    cdef _fail(self, table, error, where)
