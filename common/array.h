// Growable arrays of any type. All zeros is an empty array. Macros evaluate `array` more than once.
//
// Programs of our own stop when memory runs out, so they use the plain forms. The component lives in
// somebody else's process: it and the code that it links use the `try` forms and report the failure.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(fixed) (sizeof(fixed) / sizeof((fixed)[0]))

#define ARRAY(type)                                           \
    struct {                                                  \
        type *items; /* NOLINT(bugprone-macro-parentheses) */ \
        size_t count, capacity;                               \
    }

// Makes room for `total` items. False, with the array unchanged, when memory runs out.
#define array_try_reserve(array, total) \
    ((total) <= (array)->capacity ||    \
     array_grow(&(array)->items, &(array)->capacity, (total), sizeof *(array)->items))

#define array_try_push(array, ...)                   \
    (array_try_reserve(array, (array)->count + 1) && \
     ((array)->items[(array)->count] = (__VA_ARGS__), ++(array)->count))

#define array_reserve(array, total) (array_try_reserve(array, total) ? (void)0 : out_of_memory())
#define array_push(array, ...) (array_try_push(array, __VA_ARGS__) ? (void)0 : out_of_memory())

// Adds the items of another array, or of a LIST, of the same type.
#define array_append(array, list)                                                                      \
    do {                                                                                               \
        if ((list)->count == 0)                                                                        \
            break;                                                                                     \
        array_reserve(array, (array)->count + (list)->count);                                          \
        memcpy((array)->items + (array)->count, (list)->items, (list)->count * sizeof *(list)->items); \
        (array)->count += (list)->count;                                                               \
    } while (0)

// Adds items of all zeros until there are at least `total`.
#define array_pad(array, total)                                                                          \
    do {                                                                                                 \
        if ((array)->count >= (total))                                                                   \
            break;                                                                                       \
        array_reserve(array, total);                                                                     \
        memset((array)->items + (array)->count, 0, ((total) - (array)->count) * sizeof *(array)->items); \
        (array)->count = (total);                                                                        \
    } while (0)

// Removes each item that equals `value`, and keeps the order of the rest.
#define array_drop(array, value)                                 \
    do {                                                         \
        size_t kept_ = 0;                                        \
        for (size_t each_ = 0; each_ < (array)->count; each_++)  \
            if ((array)->items[each_] != (value))                \
                (array)->items[kept_++] = (array)->items[each_]; \
        (array)->count = kept_;                                  \
    } while (0)

// Moves the last item into the gap.
#define array_swap_remove(array, index) \
    ((array)->items[index] = (array)->items[(array)->count - 1], (void)(array)->count--)

#define array_free(array) \
    (free((array)->items), (array)->items = NULL, (void)((array)->count = (array)->capacity = 0))

// Points `item` at each item in turn. The body must not add or remove any. Also takes a LIST.
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define ARRAY_EACH(item, array)                                                                              \
    for (__typeof__(&*(array)->items) item = (array)->items; item && item < (array)->items + (array)->count; \
         item++)

// Behind the macros. `items` is the address of the array's pointer.
bool array_grow(void *items, size_t *capacity, size_t total, size_t item_size);

// Says so on standard error and aborts.
__attribute__((noreturn)) void out_of_memory(void);

// Zeroed memory for `count` items, to be given to free(). Never NULL.
__attribute__((returns_nonnull)) void *allocate(size_t count, size_t item_size);
