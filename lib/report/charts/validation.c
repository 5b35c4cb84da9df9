/* How well models predict specimens that they have not seen. */
#include "report/charts/chart.h"

static void draw_comparison(Figure *figure, Rows rows, const ams_result *result) {
    (void)result;
    RowGroups targets = ams_rows_split(rows, "target");
    for (size_t t = 0; t < targets.count; t++) {
        Rows kinds = targets.items[t];
        Axis error = {.title = ams_format(figure->arena, "RMSE of %s", kinds.key)};
        Panel *panel =
            ams_figure_panel(figure, NULL, error, ams_axis_of_labels(kinds, "kind", NULL));
        ams_plot_bars(panel, (Style){MARK_BOX, .colour = COLOUR_SKY}, kinds, "rmse", 0.2, 0.8);
        Layer *spreads =
            ams_panel_layer(panel, (Style){MARK_SEGMENT, COLOUR_BLACK, .name = "± SD over folds"});
        for (size_t k = 0; k < kinds.count; k++) {
            double rmse = ams_rows_number(kinds, k, "rmse");
            double sd = ams_rows_number(kinds, k, "rmse_sd");
            ams_layer_span(spreads, rmse - sd < 0 ? 0 : rmse - sd, (double)k, rmse + sd, (double)k);
        }
        ams_plot_rule(panel, "scatter of replicates", ams_rows_number(kinds, 0, "noise_floor"),
                      NAN);
    }
}

static void draw_target(Figure *figure, Rows rows) {
    Panel *panel = ams_figure_panel(figure, rows.key, (Axis){.title = "measured"},
                                    (Axis){.title = "predicted"});
    Layer *diagonal = ams_panel_layer(panel, (Style){MARK_SEGMENT, COLOUR_GREY, .is_dashed = true});
    Layer *inside = ams_panel_layer(panel, (Style){MARK_DOT, .colour = COLOUR_BLUE});
    Layer *outside =
        ams_panel_layer(panel, (Style){MARK_DOT, COLOUR_ORANGE, .name = "outside its interval"});
    Moments span = {0};
    for (size_t i = 0; i < rows.count; i++) {
        double measured = ams_rows_number(rows, i, "measured");
        double predicted = ams_rows_number(rows, i, "predicted");
        bool is_missed =
            measured < ams_rows_number(rows, i, "lo") || measured > ams_rows_number(rows, i, "hi");
        ams_layer_point(is_missed ? outside : inside, measured, predicted);
        ams_moments_add(&span, measured);
        ams_moments_add(&span, predicted);
    }
    ams_layer_span(diagonal, span.low, span.low, span.high, span.high);
}

/* Further seeds and repeats would only draw each specimen again. */
static void draw_parity(Figure *figure, Rows rows, const ams_result *result) {
    (void)result;
    RowGroups targets =
        ams_rows_split(ams_rows_like_first(ams_rows_like_first(rows, "seed"), "repeat"), "target");
    for (size_t t = 0; t < targets.count; t++) {
        draw_target(figure, targets.items[t]);
    }
    figure->layout.height = targets.count == 3 || targets.count > 4 ? 160 : 230; /* about square */
}

const Chart ams_comparison_chart = {
    "comparison",
    "Errors on specimens left out",
    "Shorter is better. No model can stay below the scatter of replicates.",
    "scores",
    .layout = {3, .row_height = 20},
    draw_comparison};

const Chart ams_parity_chart = {"parity",
                                "Predicted against measured",
                                "Each specimen is predicted by a model that never saw it. A "
                                "perfect one would lie on the diagonal.",
                                "out_of_fold",
                                {"kind"},
                                {.columns = 3},
                                draw_parity};
