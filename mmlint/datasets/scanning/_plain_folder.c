/* The sorted names in a folder that holds only regular files with ASCII names, as those of most datasets do.
 *
 * It never judges a folder: for any other, and for one that cannot be read, it gives None, and folders.py looks again.
 */
#define Py_LIMITED_API 0x03080000
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define BATCH 16384 /* bytes of names between two looks at Ctrl-C */
#define LONGEST_NAME 1024

typedef enum { GIVEN_UP, WHOLE, MORE } Progress;
typedef struct {
    char *text; /* each name ends in NUL */
    size_t length, count;
} Names;

static Progress read_batch(DIR *folder, Names *names) {
    size_t end = names->length + BATCH;
    char *text = realloc(names->text, end + LONGEST_NAME);
    if (!text) return GIVEN_UP;
    names->text = text;
    while (names->length < end) {
        errno = 0;
        const struct dirent *entry = readdir(folder);
        if (!entry) return errno ? GIVEN_UP : WHOLE;
        if (!strcmp(entry->d_name, ".") || !strcmp(entry->d_name, "..")) continue;
        size_t size = strlen(entry->d_name) + 1;
        if (entry->d_type != DT_REG || size > LONGEST_NAME) return GIVEN_UP;
        for (size_t at = 0; at < size; at++)
            if (entry->d_name[at] & 0x80) return GIVEN_UP;
        memcpy(text + names->length, entry->d_name, size);
        names->length += size;
        names->count++;
    }
    return MORE;
}

static int compare(const void *one, const void *other) { return strcmp(*(char *const *)one, *(char *const *)other); }

static PyObject *packed(const Names *names) {
    char **starts = malloc(names->count * sizeof *starts + names->length);
    if (!starts) return PyErr_NoMemory();
    char *name = names->text, *sorted = (char *)(starts + names->count), *end = sorted;
    for (size_t index = 0; index < names->count; index++, name += strlen(name) + 1) starts[index] = name;
    qsort(starts, names->count, sizeof *starts, compare);
    for (size_t index = 0; index < names->count; index++) end = stpcpy(end, starts[index]) + 1;
    PyObject *result = Py_BuildValue("(ns#)", (Py_ssize_t)names->count, sorted, (Py_ssize_t)names->length - 1);
    free(starts);
    return result;
}

static PyObject *packed_names(PyObject *module, PyObject *path) {
    PyObject *encoded;
    DIR *folder;
    Names names = {NULL, 0, 0};
    (void)module;
    if (!PyUnicode_FSConverter(path, &encoded)) return NULL;
    const char *name = PyBytes_AsString(encoded);
    Py_BEGIN_ALLOW_THREADS
    folder = opendir(name);
    Py_END_ALLOW_THREADS
    Py_DECREF(encoded);
    if (!folder) Py_RETURN_NONE;
    Progress progress = MORE;
    while (progress == MORE && !PyErr_CheckSignals()) {
        Py_BEGIN_ALLOW_THREADS
        progress = read_batch(folder, &names);
        Py_END_ALLOW_THREADS
    }
    closedir(folder);
    PyObject *result = NULL; /* for Ctrl-C */
    if (progress != MORE) result = progress == WHOLE && names.count ? packed(&names) : Py_BuildValue("");
    free(names.text);
    return result;
}

static PyMethodDef functions[] = {{"packed_names", packed_names, METH_O, NULL}, {NULL, NULL, 0, NULL}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_plain_folder", NULL, 0, functions, NULL, NULL, NULL, NULL};

PyMODINIT_FUNC PyInit__plain_folder(void) { return PyModule_Create(&definition); }
