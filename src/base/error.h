/* Failures: a status for the program and a message for the person. */
#ifndef CS_BASE_ERROR_H
#define CS_BASE_ERROR_H

#include "clothsim.h"

#define CS_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* Returns from the calling function if the call fails. */
#define CS_TRY(call)                                                                                         \
    do {                                                                                                     \
        const cs_status tried = (call);                                                                      \
        if (tried != CS_OK) {                                                                                \
            return tried;                                                                                    \
        }                                                                                                    \
    } while (0)

void cs_error_format(cs_error *error, const char *format, ...) CS_PRINTF(2);

/* Puts a place in front of the message: "place: message". */
void cs_error_prefix(cs_error *error, const char *format, ...) CS_PRINTF(2);

/* Macros, so that the compiler and the analyser see which status comes back. */
#define cs_fail(error, status, ...) (cs_error_format((error), __VA_ARGS__), (cs_status)(status))
#define cs_refuse(error, ...) cs_fail((error), CS_INVALID_INPUT, __VA_ARGS__)
#define cs_out_of_memory(error) cs_fail((error), CS_OUT_OF_MEMORY, "out of memory")

#endif
