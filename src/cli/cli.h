/* The command line. It is a client of clothsim.h alone, and the only code that prints or exits. */
#ifndef CS_CLI_CLI_H
#define CS_CLI_CLI_H

#include "clothsim.h"

enum {
    EXIT_SAME = 0,
    EXIT_DIFFERENT = 1,
    EXIT_BAD_INPUT = 2,
    EXIT_SIMULATION_FAILED = 3,
    EXIT_WRITE_FAILED = 4
};

typedef enum {
    FLAG_OUTPUT,
    FLAG_FRAMES,
    FLAG_SET,
    FLAG_THREADS,
    FLAG_SIMD,
    FLAG_QUIET,
    FLAG_JSON,
    FLAG_TOLERANCE,
    FLAG_PIXEL_TOLERANCE,
    FLAG_HELP,
    FLAG_COUNT
} flag;

typedef struct {
    const char *name;
    char letter;       /* 0 for none */
    const char *value; /* what it takes, in the help; NULL for a switch */
    const char *help;
} flag_spec;

extern const flag_spec flag_specs[FLAG_COUNT];

typedef struct {
    char **operands;
    int operand_count;
    const char *output;
    const char **overrides;
    int override_count;
    char frames_override[32];
    cs_options options;
    cs_diff_options tolerances;
    bool quiet, json, help;
} arguments;

typedef struct {
    const char *name;
    const char *operands; /* in the help */
    int fewest_operands, most_operands;
    unsigned flags; /* a bit for each that it takes */
    const char *summary, *examples;
    int (*run)(const arguments *given); /* returns the exit status */
} command;

extern const command run_command, check_command, diff_command, help_command;

/* Ends with NULL. */
extern const command *const commands[];

/* arguments.c. Says what is wrong and returns false. Release given->overrides with free() either way. */
bool parse_arguments(const command *chosen, int count, char **words, arguments *given);

/* main.c. Says what is wrong and returns NULL if there is no such command. */
const command *find_command(const char *name);

/* help.c */
void print_command_help(const command *chosen);
void print_version(void);

/* loading.c */

/* Prints a failure, and returns the exit status for any status. */
int report(cs_status status, const cs_error *error);

/* Loads the first operand with its overrides. *frames is the scene's last frame. */
typedef cs_status world_maker(const cs_scene *scene, cs_options options, cs_world **out, cs_error *error);
cs_status load_world(const arguments *given, world_maker *make, cs_world **world, int *frames,
                     cs_error *error);

/* Prints the warnings from *printed on, and counts them. */
void print_new_warnings(const cs_world *world, int *printed);

#endif
