# The C form of layers.py. It is built into each module that cimports it, so layers.py itself is never compiled.
from cpython.array cimport array

cdef extern from *:
    """
    #if !defined(__GNUC__) || defined(__clang__)
    #define VECTORISED
    #elif !defined(__x86_64__) || !defined(__GLIBC__)
    #define VECTORISED __attribute__((optimize("O3")))
    #else
    #define VECTORISED __attribute__((optimize("O3"), target_clones("avx2", "default")))
    #endif

    VECTORISED static void add_up_planes(const unsigned char *weights, int planes, const short *facts, short *sums) {
        for (int plane = 0; plane < planes; plane++, weights += 52, sums += 8) {
            int totals[8] = {0};
            for (int card = 0; card < 52; card++)
                for (int fact = 0; fact < 8; fact++) totals[fact] += weights[card] * facts[8 * (card + 1) + fact];
            for (int fact = 0; fact < 8; fact++) sums[fact] = totals[fact] >> 4 > 32767 ? 32767 : totals[fact] >> 4;
        }
    }

    VECTORISED static void apply_layer(
        const short *weights, const short *biases, const short *in, short *out, size_t width, int count, int least
    ) {
        width &= ~15;  /* As it already is. Knowing that, the compiler leaves out the loop for the remainder. */
        for (int first = 0; first < count; first += 4, weights += 4 * width) {
            int a = 0, b = 0, c = 0, d = 0;
            for (size_t at = 0; at < width; at++) {
                a += weights[at] * in[at];
                b += weights[width + at] * in[at];
                c += weights[2 * width + at] * in[at];
                d += weights[3 * width + at] * in[at];
            }
            int sums[4] = {a, b, c, d};
            for (int row = 0; row < 4; row++) {
                int total = (sums[row] + 256 * biases[first + row]) >> 10;
                out[first + row] = total < least ? least : total > 32767 ? 32767 : total;
            }
        }
    }
    """
    void add_up_planes(unsigned char *weights, int planes, short *facts, short *sums)
    void apply_layer(short *weights, short *biases, short *values, short *outputs, size_t width, int count, int least)

cdef inline int put(array values, Py_ssize_t at, long long number) except -1:
    if not 0 <= at < values.ob_size:
        raise IndexError(at)
    values.data.as_shorts[at] = max(-32767, min(number, 32767))
    return 0

cdef inline int get(array values, Py_ssize_t at) except -32768:
    if not 0 <= at < values.ob_size:
        raise IndexError(at)
    return values.data.as_shorts[at]

cdef inline int widen(bytearray data, Py_ssize_t start, Py_ssize_t count, array values, Py_ssize_t at) except -1:
    cdef Py_ssize_t step
    cdef unsigned char *source = data
    cdef short *target = values.data.as_shorts
    if start < 0 or at < 0 or start + count > len(data) or at + count > values.ob_size:
        raise IndexError(at)
    for step in range(count):
        target[at + step] = 16 * source[start + step]
    return 0

cdef inline int sum_planes(bytearray data, Py_ssize_t start, int planes, array facts, array sums) except -1:
    cdef unsigned char *weights = data
    if start < 0 or start + 52 * planes > len(data) or facts.ob_size < 53 * 8 or sums.ob_size < 8 * planes:
        raise IndexError(start)
    add_up_planes(weights + start, planes, facts.data.as_shorts, sums.data.as_shorts)
    return 0

cdef inline array run(list network, array values):
    cdef array weights, biases, outputs
    cdef tuple layer
    for layer in network:
        weights, biases, outputs = layer[0], layer[1], layer[2]
        if weights.ob_size != values.ob_size * biases.ob_size or biases.ob_size % 4 or outputs.ob_size < biases.ob_size:
            raise ValueError("the network's layers do not fit its inputs")
        apply_layer(
            weights.data.as_shorts, biases.data.as_shorts, values.data.as_shorts, outputs.data.as_shorts,
            values.ob_size, biases.ob_size, -32767 if layer is network[-1] else 0,
        )
        values = outputs
    return values
