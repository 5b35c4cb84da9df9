/* Makes a call go wrong at each place where it can, one place at a time.
 *
 * The test program passes each event of one sort, such as an allocation, through is_struck(). A
 * call is repeated once for each call stack from which it raises such an event, unless an earlier
 * call with the same kind, path or format has covered that stack. With AMS_TEST_EVERY_FAULT set, it
 * is repeated for every single event, which takes far longer. */
#ifndef AMS_TESTS_FAULTS_H
#define AMS_TESTS_FAULTS_H

#include "host/calls.h"

/* Call before the tests fork: they share what has been covered. The totals are printed at exit. */
void faults_start(const char *events);

/* Counts an event, and says whether it is the one to go wrong. */
bool is_struck(void);

/* Gives `judge` the outcome of each repeat, then checks that the call still works as it did. */
typedef void (*Judge)(const Request *request, const Outcome *struck, const char *clean);
void strike_each_place(const Request *request, const Outcome *clean, Judge judge);

/* The same, at the first and last events and a few between. Threads may raise them. */
void strike_evenly(const Request *request, const Outcome *clean, Judge judge);

#endif
