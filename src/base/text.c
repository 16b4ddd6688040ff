#include "base/text.h"

#include "base/vector.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *cs_after_byte_order_mark(char *text) {
    return strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? text + 3 : text;
}

static size_t line_break_length(const char *at) {
    return at[0] == '\r' && at[1] == '\n' ? 2 : at[0] != '\0';
}

bool cs_lines_next(cs_lines *lines) {
    if (*lines->unread == '\0') {
        return false;
    }
    lines->number += 1 + lines->joined;
    lines->joined = 0;
    char *start = lines->unread;
    char *end = start + strcspn(start, "\r\n");
    /* A comment may end in a backslash, as a Windows folder does, and continues nothing. */
    for (char *part = start; !lines->keeps_backslashes && *end && end > part && end[-1] == '\\' &&
                             !memchr(part, '#', (size_t)(end - part));) {
        const size_t length = line_break_length(end);
        memset(end - 1, ' ', length + 1);
        part = end + length;
        end = part + strcspn(part, "\r\n");
        lines->joined++;
    }
    lines->unread = end + line_break_length(end);
    *end = '\0';
    lines->rest_of_line = start;
    return true;
}

static bool is_blank(char letter) {
    return letter == ' ' || letter == '\t' || letter == '\f' || letter == '\v';
}

char *cs_lines_word(cs_lines *lines) {
    char *word = lines->rest_of_line;
    while (is_blank(*word)) {
        word++;
    }
    if (*word == '\0' || *word == '#') {
        return NULL;
    }
    char *end = word;
    while (*end && !is_blank(*end)) {
        end++;
    }
    lines->rest_of_line = end + (*end != '\0');
    *end = '\0';
    return word;
}

bool cs_parse_number(const char *word, double *out) {
    char *end;
    *out = strtod(word, &end);
    return end != word && *end == '\0' && isfinite(*out);
}

bool cs_parse_integer(const char *word, long *out) {
    char *end;
    errno = 0;
    *out = strtol(word, &end, 10);
    return end != word && *end == '\0' && errno == 0;
}

cs_number_text cs_format_number(double value) {
    cs_number_text number;
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(number.text, sizeof number.text, "%.*g", digits, value);
        if (strtod(number.text, NULL) == value) {
            break;
        }
    }
    return number;
}

enum { LONGEST_WORD = 40 };

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Insertions, deletions, replacements and swaps of neighbours that turn a into b. */
static int edit_distance(const char *a, const char *b) {
    const int rows = (int)strnlen(a, LONGEST_WORD), columns = (int)strnlen(b, LONGEST_WORD);
    int cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (int i = 0; i <= rows; i++) {
        for (int j = 0; j <= columns; j++) {
            int best = i + j;
            if (i > 0 && j > 0) {
                best = cs_min_int(cs_min_int(cost[i - 1][j], cost[i][j - 1]) + 1,
                                  cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            }
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1])) {
                best = cs_min_int(best, cost[i - 2][j - 2] + 1);
            }
            cost[i][j] = best;
        }
    }
    return cost[rows][columns];
}

void cs_suggestion_offer(cs_suggestion *suggestion, const char *known) {
    const int distance = edit_distance(suggestion->typed, known);
    if (distance <= 1 + (int)strlen(known) / 5 && (!suggestion->nearest || distance < suggestion->distance)) {
        suggestion->nearest = known;
        suggestion->distance = distance;
    }
    const size_t used = strlen(suggestion->known), length = strlen(known);
    for (const char *at = suggestion->known; *at; at += strcspn(at, ","), at += strspn(at, ", ")) {
        if (strncmp(at, known, length) == 0 && (at[length] == ',' || !at[length])) {
            return;
        }
    }
    snprintf(suggestion->known + used, sizeof suggestion->known - used, "%s%s", used ? ", " : "", known);
}

cs_status cs_suggestion_refuse(const cs_suggestion *suggestion, const char *problem, cs_error *error) {
    if (suggestion->nearest) {
        return cs_refuse(error, "%s; did you mean \"%s\"?", problem, suggestion->nearest);
    }
    if (suggestion->known[0] == '\0') {
        return cs_refuse(error, "%s; there are none", problem);
    }
    return cs_refuse(error, "%s; expected one of %s", problem, suggestion->known);
}
