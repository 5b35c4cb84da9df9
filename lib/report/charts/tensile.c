/* Stress against strain, with what was read from each curve. */
#include "report/charts/chart.h"

static const Axis STRAIN = {.title = "strain (%)"};
static const Axis STRESS = {.title = "stress (MPa)"};

/* A close view spans this many times the strain of the modulus line's top. It is added when the
 * whole curve is three times as long again. */
static const double CLOSE_VIEW = 3;

typedef struct {
    Rows points;
    double slope; /* MPa for each % */
    double foot;  /* the strain at which the modulus line meets zero stress */
    double strength;
    double yield_strain, yield_stress;
    double break_strain, break_stress;
} Reading;

static Reading reading_of(Rows points, const ams_result *result) {
    Rows found =
        ams_rows_where(ams_rows_of(points.arena, result, "specimens"), "specimen", points.key);
    Rows details =
        ams_rows_where(ams_rows_of(points.arena, result, "details"), "specimen", points.key);
    return (Reading){points,
                     ams_rows_number(found, 0, "modulus_mpa") / 100,
                     ams_rows_number(details, 0, "foot_pct"),
                     ams_rows_number(found, 0, "uts_mpa"),
                     ams_rows_number(details, 0, "yield_strain_pct"),
                     ams_rows_number(found, 0, "yield_mpa"),
                     ams_rows_number(found, 0, "strain_at_break_pct"),
                     ams_rows_number(details, 0, "last_stress_mpa")};
}

static void mark(Panel *panel, Colour colour, const char *name, double strain, double stress) {
    if (!isnan(strain + stress)) {
        ams_layer_point(ams_panel_layer(panel, (Style){MARK_DIAMOND, colour, .name = name}), strain,
                        stress);
    }
}

static void draw_view(Figure *figure, const Reading *reading, const char *title, double end) {
    Rows points = reading->points;
    points.count = 0;
    while (points.count < reading->points.count &&
           ams_rows_number(reading->points, points.count, "strain_pct") <= end) {
        points.count++;
    }
    Panel *panel = ams_figure_panel(figure, title, STRAIN, STRESS);
    ams_plot_columns(panel, (Style){MARK_LINE, .colour = COLOUR_BLUE}, points, "strain_pct",
                     "stress_mpa");
    if (reading->slope > 0) {
        ams_layer_span(ams_panel_layer(panel, (Style){MARK_SEGMENT, COLOUR_BLACK, "modulus", true}),
                       reading->foot, 0, reading->foot + reading->strength / reading->slope,
                       reading->strength);
        ams_layer_span(
            ams_panel_layer(panel, (Style){MARK_SEGMENT, COLOUR_GREEN, .is_dashed = true}),
            reading->yield_strain - reading->yield_stress / reading->slope, 0,
            reading->yield_strain, reading->yield_stress);
    }
    mark(panel, COLOUR_GREEN, "yield", reading->yield_strain, reading->yield_stress);
    if (reading->break_strain <= end) {
        mark(panel, COLOUR_RED, "break", reading->break_strain, reading->break_stress);
    }
}

static void draw_curve(Figure *figure, Rows points, const ams_result *result) {
    Reading reading = reading_of(points, result);
    double close = reading.foot + CLOSE_VIEW * reading.strength / reading.slope;
    draw_view(figure, &reading, NULL, INFINITY);
    if (close > 0 && ams_rows_moments(points, "strain_pct").high > 3 * close) {
        draw_view(figure, &reading, "its start", close);
    }
}

static void draw_all(Figure *figure, Rows points, const ams_result *result) {
    (void)result;
    RowGroups curves = ams_rows_split(points, "specimen");
    Panel *panel = curves.count > 1 ? ams_figure_panel(figure, NULL, STRAIN, STRESS) : NULL;
    bool can_name = curves.count <= COLOUR_SERIES;
    for (size_t k = 0; k < curves.count; k++) {
        Style style = {MARK_LINE, (Colour)(k % COLOUR_SERIES),
                       .name = can_name ? curves.items[k].key : NULL};
        ams_plot_columns(panel, style, curves.items[k], "strain_pct", "stress_mpa");
    }
}

const Chart ams_all_curves_chart = {"curves",
                                    "All the curves",
                                    "Engineering stress, with strain from each corrected origin.",
                                    "curves",
                                    .layout = {1, .height = 280},
                                    draw_all};

const Chart ams_curve_chart = {
    "curve",
    "Specimen",
    "The modulus line should follow the straight start. Yield is where its offset meets the curve.",
    "curves",
    {"specimen"},
    {2, .height = 160},
    draw_curve};
