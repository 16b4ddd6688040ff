/* Runs every suite, or names them with --list. Check's own variables choose among them: CK_RUN_SUITE=fabric
 * build/tests */
#include "support.h"

#include <ftw.h>
#include <unistd.h>

static SRunner *runner;
static char names[4096];
static char scratch[256];

static void enter_fresh_folder(void) {
    char folder[sizeof scratch + 8];
    snprintf(folder, sizeof folder, "%s/XXXXXX", scratch);
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
}

void add_suite(const char *name, const TTest *const *tests, int count) {
    snprintf(names + strlen(names), sizeof names - strlen(names), "%s\n", name);
    Suite *suite = suite_create(name);
    TCase *cases = tcase_create(name);
    tcase_set_timeout(cases, 600); /* only against a hang: no test is timed */
    tcase_add_checked_fixture(cases, enter_fresh_folder, NULL);
    for (int i = 0; i < count; i++) {
        tcase_add_test(cases, tests[i]);
    }
    suite_add_tcase(suite, cases);
    runner = runner ? runner : srunner_create(NULL);
    srunner_add_suite(runner, suite);
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *place) {
    (void)about, (void)kind, (void)place;
    return remove(path);
}

void remove_tree(const char *path) {
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "--list") == 0) {
        return fputs(names, stdout) < 0;
    }
    repository("."); /* notes where it is, before any test leaves it */
    const char *temporary = getenv("TMPDIR");
    snprintf(scratch, sizeof scratch, "%s/clothsim-tests-XXXXXX",
             temporary && *temporary ? temporary : "/tmp");
    if (!mkdtemp(scratch)) {
        perror(scratch);
        return 1;
    }
    srunner_run_all(runner, CK_ENV);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    remove_tree(scratch);
    return failed > 0;
}
