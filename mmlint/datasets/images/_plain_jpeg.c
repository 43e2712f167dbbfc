/* The size of a whole JPEG file without EXIF data, which is what most datasets hold.
 *
 * It never judges a file: for whatever is damaged, unusual or unreadable it gives 0, and headers.py looks again.
 */
#define Py_LIMITED_API 0x03080000
#include <Python.h>
#include <fcntl.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

#define WINDOW 1024
#define SEGMENT 10 /* a marker, a length, and a frame's depth, size and channels */
#define MOST_SEGMENTS 64
enum { BASELINE = 0xC0, PROGRESSIVE = 0xC2, HUFFMAN = 0xC4, SCAN = 0xDA, QUANTISATION = 0xDB, EXIF = 0xE1 };

static int has_end(int file, const uint8_t *window, ssize_t length) {
    uint8_t end[2];
    if (length < WINDOW) memcpy(end, window + length - 2, 2);
    else if (lseek(file, -2, SEEK_END) < 0 || read(file, end, 2) != 2) return 0;
    return end[0] == 0xFF && end[1] == 0xD9;
}

static uint32_t frame_size(int file) {
    uint8_t window[WINDOW];
    off_t start = 0, offset = 2;
    ssize_t length = read(file, window, WINDOW);
    uint32_t height = 0, width = 0;
    if (length < 2 || window[0] != 0xFF || window[1] != 0xD8) return 0;
    for (int count = 0; count < MOST_SEGMENTS; count++) {
        if (offset + SEGMENT > start + length && (length = pread(file, window, WINDOW, start = offset)) < SEGMENT)
            return 0;
        const uint8_t *segment = window + (offset - start), marker = segment[1];
        if (segment[0] != 0xFF || marker == EXIF || marker == 0xFF) return 0;
        if (marker == SCAN) return height && width && has_end(file, window, length) ? width << 16 | height : 0;
        if (marker >= BASELINE && marker <= PROGRESSIVE) {
            height = segment[5] << 8 | segment[6];
            width = segment[7] << 8 | segment[8];
        } else if (marker != HUFFMAN && marker < QUANTISATION) {
            return 0;
        }
        offset += 2 + (segment[2] << 8 | segment[3]);
    }
    return 0;
}

static PyObject *packed_size(PyObject *module, PyObject *path) {
    PyObject *encoded;
    uint32_t size = 0;
    (void)module;
    if (!PyUnicode_FSConverter(path, &encoded)) return NULL;
    const char *name = PyBytes_AsString(encoded);
    Py_BEGIN_ALLOW_THREADS
    int file = open(name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file >= 0) {
        size = frame_size(file);
        close(file);
    }
    Py_END_ALLOW_THREADS
    Py_DECREF(encoded);
    return PyLong_FromUnsignedLong(size);
}

static PyMethodDef functions[] = {{"packed_size", packed_size, METH_O, NULL}, {NULL, NULL, 0, NULL}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_plain_jpeg", NULL, 0, functions, NULL, NULL, NULL, NULL};

PyMODINIT_FUNC PyInit__plain_jpeg(void) { return PyModule_Create(&definition); }
