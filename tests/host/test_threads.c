/* Threads of the host's that share handles, and threads of ours that the system refuses. Races are
 * found when this runs under ThreadSanitizer. */
#include "host/tour.h"
#include "support/study.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <string.h>

static atomic_int threads_allowed = INT_MAX;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker fixes these names */
__typeof__(pthread_create) __real_pthread_create, __wrap_pthread_create;

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*start)(void *), void *argument) {
    return threads_allowed-- > 0 ? __real_pthread_create(thread, attributes, start, argument)
                                 : EAGAIN;
}
/* NOLINTEND(bugprone-reserved-identifier) */

typedef struct {
    Request request;
    const char *expected;
    pthread_t thread;
    bool agrees;
} Sharer;

static void *repeat(void *argument) {
    Sharer *sharer = argument;
    Arena arena = {0};
    if (ams_context_new(&sharer->request.ctx) == AMS_OK) {
        ams_context_set_threads(sharer->request.ctx, 3);
        Outcome outcome = attempt(&sharer->request);
        sharer->agrees =
            strcmp(transcript_of(&arena, &sharer->request, &outcome), sharer->expected) == 0;
        release(&outcome.made);
    }
    ams_context_free(sharer->request.ctx);
    ams_arena_free(&arena);
    return NULL;
}

static void run_together(Sharer *sharers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        ck_assert_int_eq(pthread_create(&sharers[i].thread, NULL, repeat, &sharers[i]), 0);
    }
    for (size_t i = 0; i < count; i++) {
        pthread_join(sharers[i].thread, NULL);
        ck_assert_msg(sharers[i].agrees, "%s differs", sharers[i].request.label);
    }
}

static void repeat_on_two_threads(const Request *request, const Outcome *alone) {
    Sharer sharer = {*request, .expected = transcript_of(&job->scratch, request, alone)};
    run_together((Sharer[]){sharer, sharer}, 2);
}

START_TEST(two_threads_can_make_any_call_on_the_same_inputs) {
    ams_context_set_threads(ctx, 1);
    visit_as_planned(&(Tourist){.examine = repeat_on_two_threads}, stop_at(_i));
}
END_TEST

static Sharer sharer_of(const char *function, const char *word, const char *options, Handles in) {
    Request request = {function_named(function),  ctx, word,
                       options_of("%s", options), in,  .label = function};
    Outcome alone = attempt(&request);
    ck_assert_msg(alone.status == AMS_OK, "%s failed: %s", function, alone.message);
    const char *expected = transcript_of(&job->scratch, &request, &alone);
    release(&alone.made);
    return (Sharer){request, .expected = expected};
}

START_TEST(many_threads_can_use_one_model_in_different_ways) {
    const char *kind = kind_name(_i);
    Handles in = {.table = simulated_table(14, 1, 1)};
    in.dataset = dataset_of(in.table, STUDY_COLUMNS);
    in.model = model_of(kind, in.dataset, quick_options(kind));
    in.result = summary_of(in.model);
    in.text = (char *)json_of(in.model);
    OK(ams_explainer_new(ctx, in.model, options_of("background=3"), &in.explainer));
    KEEP(in.explainer, ams_explainer_free);
    Sharer sharers[] = {
        sharer_of("ams_model_fit", kind, quick_options(kind), in),
        sharer_of("ams_optimize", NULL, "goals='max strength' budget=100", in),
        sharer_of("ams_explainer_run", NULL, "", in),
        sharer_of("ams_explainer_run", "rows", "", in),
        sharer_of("ams_model_predict", NULL, "", in),
        sharer_of("ams_model_to_json", NULL, "", in),
        sharer_of("ams_model_from_json", NULL, "", in),
        sharer_of("ams_model_export", NULL, "", in),
        sharer_of("ams_result_format", "json", "", in),
        sharer_of("ams_report_html", NULL, "", in),
        sharer_of("ams_model_eval", NULL, "", in),
        sharer_of("ams_model_eval", NULL, "", in),
    };
    run_together(sharers, AMS_LENGTH(sharers));
}
END_TEST

START_TEST(a_refused_thread_changes_nothing) {
    Handles in = {.dataset = dataset_of(simulated_table(14, 1, 1), STUDY_COLUMNS)};
    Sharer sharer = sharer_of("ams_study", NULL, "kind=forest trees=8 repeats=1", in);
    threads_allowed = _i;
    repeat(&sharer);
    ck_assert(sharer.agrees && threads_allowed < 0);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, two_threads_can_make_any_call_on_the_same_inputs, 0, stop_count());
    tcase_add_loop_test(tests, many_threads_can_use_one_model_in_different_ways, 0, kind_count());
    tcase_add_loop_test(tests, a_refused_thread_changes_nothing, 0, 4);
}
