#include "host/faults.h"

#include "base/random.h"

#include <execinfo.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { DEEPEST_STACK = 64, COVERED_SLOTS = 1 << 19, MOST_PLACES = 1 << 16 };

typedef struct {
    size_t calls, strikes;
    uint64_t covered[COVERED_SLOTS]; /* a hash set of stacks */
} Ledger;

static Ledger *ledger;
static const char *event_name;
static pid_t runner;

/* The call under way. */
static atomic_bool is_watching;
static atomic_size_t event_count;
static size_t struck_event;
static int depth_of_caller;

/* Its events that come from a new stack, while it is surveyed. */
static bool is_surveying;
static uint64_t survey_key;
static size_t places[MOST_PLACES];
static size_t place_count;

static void print_totals(void) {
    if (getpid() == runner) {
        printf("%zu %s in %zu calls\n", ledger->strikes, event_name, ledger->calls);
    }
}

void faults_start(const char *events) {
    ledger = mmap(NULL, sizeof *ledger, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    event_name = events;
    runner = getpid();
    if (ledger == MAP_FAILED || atexit(print_totals) != 0) {
        abort();
    }
}

/* Leaves out the frames of the tour, which differ with the way it came. */
static bool is_new_stack(void) {
    void *frames[DEEPEST_STACK];
    int depth = backtrace(frames, DEEPEST_STACK);
    uint64_t hash = survey_key;
    for (int i = 0; i < depth - depth_of_caller; i++) {
        hash = ams_mix_bits(hash ^ (uintptr_t)frames[i]);
    }
    size_t slot = hash % COVERED_SLOTS;
    while (ledger->covered[slot] && ledger->covered[slot] != hash) {
        slot = (slot + 1) % COVERED_SLOTS;
    }
    bool is_new = !ledger->covered[slot];
    ledger->covered[slot] = hash;
    return is_new;
}

bool is_struck(void) {
    if (!is_watching) {
        return false;
    }
    size_t event = event_count++;
    if (is_surveying && is_new_stack() && place_count < MOST_PLACES) {
        places[place_count++] = event;
    }
    return event == struck_event;
}

/* Events count from 0; `*events` is how many the call raised. */
static Outcome attempt_striking(const Request *request, size_t event, size_t *events) {
    void *frames[DEEPEST_STACK];
    depth_of_caller = backtrace(frames, DEEPEST_STACK);
    struck_event = event;
    event_count = 0;
    is_watching = true;
    Outcome outcome = attempt(request);
    is_watching = false;
    *events = event_count;
    return outcome;
}

static size_t survey(const Request *request) {
    survey_key = 1;
    for (const char *next = request->word; next && *next; next++) {
        survey_key = ams_mix_bits(survey_key ^ (unsigned char)*next);
    }
    size_t events = 0;
    place_count = 0;
    is_surveying = true;
    Outcome outcome = attempt_striking(request, SIZE_MAX, &events);
    is_surveying = false;
    release(&outcome.made);
    ck_assert_uint_lt(place_count, MOST_PLACES);
    return events;
}

static void check_unharmed(Arena *arena, const Request *request, const char *expected) {
    Outcome again = attempt(request);
    ck_assert_msg(strcmp(transcript_of(arena, request, &again), expected) == 0,
                  "%s does not work as before: %s", request->label, again.message);
    release(&again.made);
}

/* A NULL list means every event up to `count`. */
static void strike(const Request *request, const Outcome *clean, Judge judge, const size_t *list,
                   size_t count) {
    if (count == 0) {
        return;
    }
    Arena arena = {0};
    const char *expected = transcript_of(&arena, request, clean);
    for (size_t i = 0; i < count; i++) {
        size_t event = list ? list[i] : i;
        size_t events = 0;
        Request trial = *request;
        trial.label = ams_format(&arena, "%sstruck at event %zu", request->label, event);
        Outcome struck = attempt_striking(&trial, event, &events);
        if (events > event) {
            check_contract(&trial, &struck);
            judge(&trial, &struck, expected);
            ledger->strikes++;
        }
        release(&struck.made);
    }
    check_unharmed(&arena, request, expected);
    ams_arena_free(&arena);
    ledger->calls++;
}

void strike_each_place(const Request *request, const Outcome *clean, Judge judge) {
    size_t events = survey(request);
    bool strikes_all = place_count > 0 && getenv("AMS_TEST_EVERY_FAULT");
    strike(request, clean, judge, strikes_all ? NULL : places, strikes_all ? events : place_count);
}

void strike_evenly(const Request *request, const Outcome *clean, Judge judge) {
    size_t events = 0;
    Outcome outcome = attempt_striking(request, SIZE_MAX, &events);
    release(&outcome.made);
    size_t list[] = {0, events / 3, 2 * events / 3, events - 1};
    strike(request, clean, judge, list, ams_min_size(events, AMS_LENGTH(list)));
}
