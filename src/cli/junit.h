/* The report that CI servers read. */
#ifndef CS_CLI_JUNIT_H
#define CS_CLI_JUNIT_H

#include "cli/cli.h"

typedef struct {
    char *scene;
    char stem[NAME_MAX + 1];
    outcome result;
} test_case;

/* Says what is wrong and returns false if it cannot. */
bool write_junit(const char *path, const test_case *cases, int count);

#endif
