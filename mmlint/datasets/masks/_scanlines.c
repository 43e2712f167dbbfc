/* Counts the samples in the inflated scanlines of a PNG with one channel of at most 8 bits.
 *
 * A mask is mostly flat, so both the filters and the counting first try to pass over a whole block of bytes.
 */
#define Py_LIMITED_API 0x03080000
#include <Python.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define BLOCK 16
enum { NONE, SUB, UP, AVERAGE, PAETH };

static inline int all_equal(const uint8_t *block, uint8_t value) {
    uint64_t words[2], spread = value * UINT64_C(0x0101010101010101);
    memcpy(words, block, BLOCK);
    return ((words[0] ^ spread) | (words[1] ^ spread)) == 0;
}

static inline uint8_t predict(int filter, int left, int above, int corner) {
    if (filter == SUB) return (uint8_t)left;
    if (filter == UP) return (uint8_t)above;
    if (filter == AVERAGE) return (uint8_t)((left + above) / 2);
    int to_left = abs(above - corner), to_above = abs(left - corner), to_corner = abs(left + above - 2 * corner);
    return (uint8_t)(to_left <= to_above && to_left <= to_corner ? left : to_above <= to_corner ? above : corner);
}

static void unfilter(int filter, uint8_t *row, const uint8_t *above, size_t length) {
    uint8_t left = 0, corner = 0;
    for (size_t at = 0; at < length; at += BLOCK) {
        size_t end = length - at < BLOCK ? length : at + BLOCK;
        int as_predicted = end - at == BLOCK && all_equal(row + at, 0);
        /* Where the left neighbour equals the corner, Paeth predicts the byte above, and so goes on doing. */
        if (as_predicted && (filter == UP || (filter == PAETH && left == corner))) {
            memcpy(row + at, above + at, BLOCK);
        } else if (as_predicted && (filter == SUB || all_equal(above + at, left))) {
            memset(row + at, left, BLOCK);
        } else {
            for (size_t x = at; x < end; corner = above[x++])
                left = row[x] = (uint8_t)(row[x] + predict(filter, left, above[x], corner));
        }
        left = row[end - 1];
        corner = above[end - 1];
    }
}

static void count_bytes(const uint8_t *row, size_t length, size_t *totals) {
    for (size_t at = 0; at < length;) {
        size_t start = at;
        uint8_t value = row[at];
        while (length - at >= BLOCK && all_equal(row + at, value)) at += BLOCK;
        totals[value] += at - start;
        for (size_t end = length - at < BLOCK ? length : at + BLOCK; at < end; at++) totals[row[at]]++;
    }
}

/* Adds the first `samples` samples of a byte that occurs `times` times. */
static void unpack(size_t byte, size_t times, size_t samples, size_t depth, size_t *totals) {
    for (size_t sample = 1; sample <= samples; sample++)
        totals[(byte >> (8 - sample * depth)) & ((1u << depth) - 1)] += times;
}

static int count_samples(uint8_t *lines, size_t size, const uint8_t *above, size_t width, size_t depth, size_t *totals) {
    size_t per_byte = 8 / depth, whole = width / per_byte, rest = width % per_byte, length = whole + (rest > 0);
    size_t bytes[256] = {0};
    for (uint8_t *line = lines; line < lines + size; line += 1 + length) {
        if (line[0] > PAETH) return 0;
        if (line[0] != NONE) unfilter(line[0], line + 1, above, length);
        above = line + 1;
        count_bytes(above, whole, bytes);
        unpack(above[length - 1], 1, rest, depth, totals);
    }
    for (size_t byte = 0; byte < 256; byte++) unpack(byte, bytes[byte], per_byte, depth, totals);
    return 1;
}

static PyObject *as_dict(const size_t *totals) {
    PyObject *found = PyDict_New();
    for (size_t value = 0; found && value < 256; value++) {
        if (!totals[value]) continue;
        PyObject *key = PyLong_FromSize_t(value), *total = PyLong_FromSize_t(totals[value]);
        if (!key || !total || PyDict_SetItem(found, key, total) < 0) Py_CLEAR(found);
        Py_XDECREF(key);
        Py_XDECREF(total);
    }
    return found;
}

static PyObject *histogram(PyObject *module, PyObject *arguments) {
    PyObject *buffer;
    Py_ssize_t width;
    int depth, sound;
    (void)module;
    if (!PyArg_ParseTuple(arguments, "Yni", &buffer, &width, &depth)) return NULL;
    if (width < 1 || (depth != 1 && depth != 2 && depth != 4 && depth != 8))
        return PyErr_Format(PyExc_ValueError, "no PNG has rows of %zd samples of %d bits", width, depth);
    size_t size = (size_t)PyByteArray_Size(buffer), length = (size_t)(width - 1) / (8 / (size_t)depth) + 1;
    if (size == 0 || size % (1 + length)) return PyErr_Format(PyExc_ValueError, "the scanlines are not whole");

    /* The view keeps other threads from resizing the buffer while the GIL is released. */
    PyObject *view = PyMemoryView_FromObject(buffer);
    if (!view) return NULL;
    uint8_t *lines = (uint8_t *)PyByteArray_AsString(buffer), *zeros = calloc(length, 1);
    if (!zeros) {
        Py_DECREF(view);
        return PyErr_NoMemory();
    }
    size_t totals[256] = {0};
    Py_BEGIN_ALLOW_THREADS
    sound = count_samples(lines, size, zeros, (size_t)width, (size_t)depth, totals);
    Py_END_ALLOW_THREADS
    free(zeros);
    Py_DECREF(view);
    return sound ? as_dict(totals) : PyErr_Format(PyExc_ValueError, "a scanline has an unknown filter");
}

static PyMethodDef functions[] = {{"histogram", histogram, METH_VARARGS, NULL}, {NULL, NULL, 0, NULL}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_scanlines", NULL, 0, functions, NULL, NULL, NULL, NULL};

PyMODINIT_FUNC PyInit__scanlines(void) { return PyModule_Create(&definition); }
