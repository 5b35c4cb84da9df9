/* The weights that a network's gate gives its channels. */
#include "explain/explainer.h"

#include "stats/moments.h"

ams_status ams_explain_gate(Job *job, const ams_model *model, const Settings *explained,
                            ams_result *result) {
    size_t rows = explained->count;
    const Part *part = &model->surrogate.parts[0];
    const double *x = ams_encode(&job->scratch, &part->encoding, explained->x, rows);
    double *weights = NULL;
    size_t channels = 0;
    AMS_TRY(ams_arena_status(&job->scratch));
    AMS_TRY(model->surrogate.learner->gate(job, part->state, x, rows, &weights, &channels));

    ams_table *means =
        ams_result_add(result, "gate_means", SHOW_TABLE,
                       "each channel's weight over the rows, from 0 (shut) to 1 (open)");
    ams_table *each =
        ams_result_add(result, "gate", SHOW_ON_REQUEST, "the channels' weights for each row");
    ams_table_add_columns(means, "channel mean sd");
    ams_table_add_column(each, "row");
    for (size_t c = 0; c < channels; c++) {
        Moments over_rows = ams_moments_of(weights + c, rows, channels);
        ams_table_put_count(means, c + 1);
        ams_table_put_number(means, over_rows.mean);
        ams_table_put_number(means, ams_moments_sd(&over_rows));
        ams_table_add_column(each, "channel_%zu", c + 1);
    }
    for (size_t i = 0; i < rows; i++) {
        ams_table_put_count(each, 1 + (explained->table_rows ? explained->table_rows[i] : i));
        for (size_t c = 0; c < channels; c++) {
            ams_table_put_number(each, weights[i * channels + c]);
        }
    }
    return AMS_OK;
}
