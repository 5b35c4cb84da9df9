/* The linker routes the library's own allocations through here, to be counted or refused. */
#include "support/study.h"

#include <stdint.h>

static atomic_size_t allocations;
static size_t refused = SIZE_MAX;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker fixes these names */
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);

void *__wrap_malloc(size_t size) {
    return allocations++ == refused ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size) {
    return allocations++ == refused ? NULL : __real_calloc(count, size);
}
/* NOLINTEND(bugprone-reserved-identifier) */

START_TEST(predicting_one_row_takes_no_heap) {
    const ams_model *model = model_of(
        kind_name(_i), dataset_of(simulated_table(155, 1, 1), STUDY_COLUMNS), "intervals=off");
    double y[2];
    size_t before = allocations;
    ams_status status = ams_model_eval(ctx, model, 1, (double[]){50, 0.2, 1}, 3, 1, y, 2, 1);
    size_t after = allocations;
    ck_assert(status == AMS_OK && after == before && before > 0);
}
END_TEST

static ams_status study_and_reload(const ams_table *table, const ams_options *columns,
                                   const ams_options *options) {
    ams_dataset *dataset = NULL;
    ams_model *model = NULL;
    ams_model *loaded = NULL;
    ams_result *result = NULL;
    char *json = NULL;
    char *html = NULL;
    ams_status status = ams_dataset_new(ctx, table, columns, &dataset);
    status = status ? status : ams_study(ctx, dataset, options, &model, &result);
    status = status ? status : ams_model_to_json(ctx, model, &json);
    status = status ? status : ams_model_from_json(ctx, json, &loaded);
    status = status ? status : ams_report_html(ctx, result, &html);
    ams_text_free(html);
    ams_model_free(loaded);
    ams_text_free(json);
    ams_result_free(result);
    ams_model_free(model);
    ams_dataset_free(dataset);
    return status;
}

START_TEST(running_out_of_memory_is_an_error_and_no_crash) {
    enum { TRIALS = 150 };
    const ams_table *table = simulated_table(10, 1, 1);
    const ams_options *columns = options_of(STUDY_COLUMNS);
    const ams_options *options =
        options_of("goals='max strength; min cost' folds=2 repeats=1 budget=200 %s",
                   (const char *[]){"kind=auto", "kind=se_wdnn epochs=2", "kind=linear"}[_i]);
    ams_context_set_threads(ctx, 1);
    allocations = 0;
    ams_status whole = study_and_reload(table, columns, options);
    size_t total = allocations;
    OK(whole);
    for (size_t trial = 0; trial < ams_min_size(TRIALS, total); trial++) {
        allocations = 0;
        refused = total <= TRIALS ? trial : trial * (total - 1) / (TRIALS - 1);
        ams_status status = study_and_reload(table, columns, options);
        refused = SIZE_MAX;
        FAILS(status, AMS_ERROR_MEMORY, "out of memory");
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, predicting_one_row_takes_no_heap, 0, kind_count());
    tcase_add_loop_test(tests, running_out_of_memory_is_an_error_and_no_crash, 0, 3);
}
