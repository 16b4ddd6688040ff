#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

/* Messages quote users' text, which must neither break the line nor steer a terminal. */
static void blank_control_characters(char *text) {
    for (; *text; text++) {
        if ((unsigned char)*text < ' ' || *text == '\x7f') {
            *text = '?';
        }
    }
}

void cs_error_format(cs_error *error, const char *format, ...) {
    if (!error) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    blank_control_characters(error->message);
}

void cs_error_prefix(cs_error *error, const char *format, ...) {
    if (!error) {
        return;
    }
    const cs_error cause = *error;
    char place[sizeof cause.message / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    cs_error_format(error, "%s: %s", place, cause.message);
}
