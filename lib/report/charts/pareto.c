/* The trade between each two goals. */
#include "report/charts/chart.h"

enum { MOST_PANELS = 12 };

/* The target, and which way is better; NULL for a limit, which is not traded. */
static const char *goal_title(Rows goals, size_t i) {
    const char *aim = ams_rows_label(goals, i, "aim");
    const char *target = ams_rows_label(goals, i, "target");
    if (ams_same_name(aim, "hit")) {
        return ams_format(goals.arena, "%s (aim: %s)", target, ams_rows_label(goals, i, "value"));
    }
    return ams_is_one_of(aim, "max|min") ? ams_format(goals.arena, "%s (%s)", target, aim) : NULL;
}

static double bound(Rows best, const char *target, const char *end) {
    return ams_rows_number(best, 0, ams_format(best.arena, "%s_%s", target, end));
}

static void draw_trade(Panel *panel, Rows front, Rows best, const char *x, const char *y) {
    double at_x = ams_rows_number(best, 0, x);
    double at_y = ams_rows_number(best, 0, y);
    if (!isnan(bound(best, x, "lo") + bound(best, y, "lo"))) {
        Layer *arms =
            ams_panel_layer(panel, (Style){MARK_SEGMENT, COLOUR_ORANGE, .name = "interval"});
        ams_layer_span(arms, bound(best, x, "lo"), at_y, bound(best, x, "hi"), at_y);
        ams_layer_span(arms, at_x, bound(best, y, "lo"), at_x, bound(best, y, "hi"));
    }
    ams_plot_columns(panel, (Style){MARK_DOT, .colour = COLOUR_BLUE}, front, x, y);
    if (best.count > 0) {
        ams_layer_point(
            ams_panel_layer(panel, (Style){MARK_DIAMOND, COLOUR_RED, .name = "recommended"}), at_x,
            at_y);
    }
}

static void draw(Figure *figure, Rows front, const ams_result *result) {
    Rows goals = ams_rows_of(figure->arena, result, "goals");
    Rows best = ams_rows_of(figure->arena, result, "settings");
    for (size_t a = 0; a < goals.count; a++) {
        for (size_t b = a + 1; b < goals.count && figure->count < MOST_PANELS; b++) {
            Axis x = {.title = goal_title(goals, b)};
            Axis y = {.title = goal_title(goals, a)};
            if (x.title && y.title) {
                draw_trade(ams_figure_panel(figure, NULL, x, y), front, best,
                           ams_rows_label(goals, b, "target"), ams_rows_label(goals, a, "target"));
            }
        }
    }
    figure->layout.height = figure->count > 2 ? 150 : 220;
}

const Chart ams_pareto_chart = {
    "pareto",
    "The Pareto front",
    "Each dot is a setting at which no goal can gain unless another loses.",
    "pareto",
    .layout = {.columns = 3},
    draw};
