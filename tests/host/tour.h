/* A tour of the public interface on tiny simulated inputs. Each of its stops is one call, followed
 * by every call that takes what that one made. Kinds and options come from the library's own
 * tables, so a new one is toured unasked. */
#ifndef AMS_TESTS_TOUR_H
#define AMS_TESTS_TOUR_H

#include "host/calls.h"

typedef struct {
    const char *function;
    const char *word;
    const char *options; /* a value that ends in ".csv" stands for that input's table */
    const char *table;   /* the input to read; by default, scattered.csv */
    const char *columns; /* the options of the dataset that is made of it */
    const char *model;   /* the kind that is fitted to that; by default, gp */
    bool is_refused;     /* the stop is there for the path of an error */
} Stop;

typedef struct {
    /* If set, sees each call after it was made undisturbed. */
    void (*examine)(const Request *request, const Outcome *outcome);
    /* If set, is told just before each call. */
    void (*get_ready)(void);
    /* If set, may change each input table. */
    void (*distort)(ams_table *table);
    /* Leaves out the calls that only show a result: formats, pages and charts. */
    bool skips_showing;
} Tourist;

int stop_count(void);
Stop stop_at(int index);

/* Returns the status of the stop's own call, or of the step that could not make its inputs. */
ams_status visit(const Tourist *tourist, Stop stop);

/* Visits a stop, and insists that it ends as it should. */
void visit_as_planned(const Tourist *tourist, Stop stop);

/* The stop with one option set. */
Stop stop_with(Stop stop, const char *option, const char *value);

/* The options of the stop's action and kind, ending with NULL. Those of an action are given only
 * at its first stop. */
const OptionSpec **options_at(int index);

/* Visits a stop once for each value of each of those that is a choice or a switch. The results
 * are not shown again. */
void visit_each_choice(const Tourist *tourist, int index);

/* Options that make a kind of model quick to fit. */
const char *quick_options(const char *kind);

#endif
