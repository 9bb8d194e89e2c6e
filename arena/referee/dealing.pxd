import cython

@cython.locals(places=bytearray, card=int, moving=int, at=int, other=int)
cdef bytes _in_order_of(bytes keys)
@cython.locals(at=int, first=cython.longlong)
cdef long long _key_of(bytes keys, int card) except -1
