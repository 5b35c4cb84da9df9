/* Shortcuts for the examples of the papers. Each makes its calls in one chain, which stops at the
 * first failure: AMS_OK is 0, outputs stay NULL, and freeing NULL is harmless. */
#ifndef SHORTCUTS_H
#define SHORTCUTS_H

#include <amsurrogate.h>
#include <stdio.h>

static inline int print_table(ams_context *ctx, const ams_result *result, const char *table) {
    char *text = NULL;
    int failed = ams_result_format(ctx, result, "text", table, &text) || puts(text) < 0;
    ams_text_free(text);
    return failed;
}

static inline double cell(const ams_table *table, size_t row, const char *column) {
    return ams_table_number(table, row, ams_table_find_column(table, column));
}

static inline int make_dataset(ams_context *ctx, const ams_table *table, const char *columns,
                               ams_dataset **dataset) {
    ams_options *options = NULL;
    int failed =
        ams_options_new(ctx, columns, &options) || ams_dataset_new(ctx, table, options, dataset);
    ams_options_free(options);
    return failed;
}

static inline int print_design(ams_context *ctx, const char *kind, const ams_table *space,
                               const char *choices) {
    ams_options *options = NULL;
    ams_design *design = NULL;
    ams_result *result = NULL;
    int failed = ams_options_new(ctx, choices, &options) ||
                 ams_design_new(ctx, kind, space, options, &design) ||
                 ams_design_summary(ctx, design, &result) || print_table(ctx, result, "quality");
    ams_result_free(result);
    ams_design_free(design);
    ams_options_free(options);
    return failed;
}

static inline int fit_model(ams_context *ctx, const char *kind, const ams_dataset *dataset,
                            const char *choices, ams_model **model) {
    ams_options *options = NULL;
    int failed = ams_options_new(ctx, choices, &options) ||
                 ams_model_fit(ctx, kind, dataset, options, model);
    ams_options_free(options);
    return failed;
}

static inline int fit_summary(ams_context *ctx, const char *kind, const ams_dataset *dataset,
                              const char *choices, ams_result **summary) {
    ams_model *model = NULL;
    int failed =
        fit_model(ctx, kind, dataset, choices, &model) || ams_model_summary(ctx, model, summary);
    ams_model_free(model);
    return failed;
}

static inline int compare_kinds(ams_context *ctx, const ams_dataset *dataset, const char *choices,
                                ams_result **result) {
    ams_options *options = NULL;
    int failed =
        ams_options_new(ctx, choices, &options) || ams_compare(ctx, dataset, options, result);
    ams_options_free(options);
    return failed;
}

#endif
