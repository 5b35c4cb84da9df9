#include "curves/measure/saturation.h"

#include "curves/measure/noise.h"
#include "stats/moments.h"

#include <math.h>

enum {
    FEWEST_ON_LINE = 3,
    FEWEST_LEVEL = 5,
    FEWEST_IN_NOISE = 12,
    MOST_ARRIVING = 10,
    LEVEL_PARTS = 6
};

/* Shares of the level. */
static const double SMALLEST_CUT = 0.01;
static const double NO_SCATTER = 2e-4;

/* A stay of the load at its highest. */
typedef struct {
    size_t first, last;
    double level, scatter;
    double slope; /* with which the load arrives; NaN if it slows down on its way there */
} LevelTop;

/* The longest stay at exactly the highest reading, which noise may briefly leave. A coarse reading
 * stays level at a round peak too, but repeats itself on its way there. */
static LevelTop exact_top(const Curve *curve, size_t peak) {
    const double *x = curve->strain;
    const double *y = curve->stress;
    LevelTop top = {peak, peak, y[peak], 0, NAN};
    for (size_t i = peak, from = peak, latest = peak, count = 0, most = 0; i < curve->count; i++) {
        if (y[i] != top.level) {
            continue;
        }
        bool is_new = i - latest > FEWEST_LEVEL;
        from = is_new ? i : from;
        count = is_new ? 1 : count + 1;
        latest = i;
        if (count >= FEWEST_LEVEL && count > most) {
            most = count;
            top.first = from;
            top.last = i;
        }
    }
    size_t length = top.last - top.first;
    size_t arriving = ams_min_size(ams_min_size(length + 1, top.first), MOST_ARRIVING);
    size_t repeats = 0;
    for (size_t i = top.first - arriving; i < top.first; i++) {
        repeats += y[i] == y[i + 1] || y[i] == top.level;
    }
    size_t approach = ams_max_size(arriving, ams_min_size(length, top.first) / 8);
    double slope = ams_line_fit(curve, top.first - approach, top.first + 1).slope;
    double missed = slope * (x[top.last] - x[top.first]);
    top.slope = 4 * repeats <= arriving && missed > SMALLEST_CUT * top.level ? slope : NAN;
    return top;
}

/* The slope of the last of the rise, if the load is at the level as soon as that line is. A
 * material rounds the corner. */
static double slope_into_corner(const Curve *curve, const LevelTop *top) {
    const double *x = curve->strain;
    const double *y = curve->stress;
    double depth = fmax(SMALLEST_CUT * top->level, AMS_NOISE_SPREAD * top->scatter);
    size_t end = ams_first_reaching(y, 0, top->first, top->level - depth);
    if (end < FEWEST_ON_LINE) {
        return NAN;
    }
    size_t first = ams_min_size(ams_first_reaching(y, 0, end, top->level - 3 * depth),
                                end - ams_min_size(end, FEWEST_LEVEL));
    LineFit line = ams_line_fit(curve, first, end);
    double height = top->level - y[first];
    if (!(line.slope > 0 && line.error < 0.15 &&
          line.slope * (x[top->last] - x[top->first]) > fmax(height, 5 * depth))) {
        return NAN;
    }
    size_t corner = ams_first_reaching(x, end, top->last, line.foot + top->level / line.slope);
    size_t after = ams_min_size((end - first) / 2, top->last + 1 - corner);
    double shortfall = top->level - ams_moments_of(y + corner, after, 1).mean;
    double slack = 0.05 * height + top->scatter / sqrt((double)after);
    return fabs(shortfall) < slack ? line.slope : NAN;
}

/* Whether no part of a stay differs from its level by more than noise explains. */
static bool is_level(const double *stay, size_t count, const LevelTop *top) {
    for (size_t part = 0; part < LEVEL_PARTS; part++) {
        size_t first = part * count / LEVEL_PARTS;
        Moments own = ams_moments_of(stay + first, (part + 1) * count / LEVEL_PARTS - first, 1);
        if (fabs(own.mean - top->level) > top->scatter * (0.2 + 4 / sqrt((double)own.count))) {
            return false;
        }
    }
    return true;
}

/* The stay within noise of the highest reading, if it has no shape of its own. */
static LevelTop noisy_top(const Curve *curve, size_t peak) {
    const double *y = curve->stress;
    size_t first = ams_first_reaching(y, 0, peak, 0.95 * y[peak]);
    size_t last = curve->count - 1;
    while (last > peak && y[last] < 0.95 * y[peak]) {
        last--;
    }
    LevelTop top = {peak, peak, NAN, ams_scatter(y + first, last + 1 - first), NAN};
    double lowest = y[peak] - 1.5 * AMS_NOISE_SPREAD * top.scatter;
    while (top.first > 0 && y[top.first - 1] >= lowest) {
        top.first--;
    }
    while (top.last + 1 < curve->count && y[top.last + 1] >= lowest) {
        top.last++;
    }
    size_t edge = (top.last - top.first) / 8; /* the rise and the fall reach into the band */
    Moments stay = ams_moments_of(y + top.first + edge, top.last + 1 - top.first - 2 * edge, 1);
    top.level = stay.mean;
    if (top.scatter > 0 && stay.count >= FEWEST_IN_NOISE &&
        is_level(y + top.first + edge, stay.count, &top)) {
        top.slope = slope_into_corner(curve, &top);
    }
    return top;
}

static LineFit fit_between(const Curve *curve, const LevelTop *top, double from, double to) {
    size_t first = ams_first_reaching(curve->stress, 0, top->first, from * top->level);
    return ams_line_fit(curve, first,
                        ams_first_reaching(curve->stress, first, top->first, to * top->level));
}

/* Whether the load falls away from the level and comes back to it, without any unloading. */
static bool returns_to(const Curve *curve, const LevelTop *top) {
    const double *y = curve->stress;
    double reached = top->level - 2 * top->scatter;
    size_t first = ams_first_reaching(y, 0, curve->count, reached);
    size_t dip = first;
    while (dip < curve->count && y[dip] > 0.9 * top->level - AMS_NOISE_SPREAD * top->scatter) {
        dip++;
    }
    return dip > 0 && ams_first_reaching(y, dip, curve->count, reached) < curve->count &&
           curve->strain[dip] > curve->strain[dip - 1];
}

/* No measured load stays exactly level, or rises exactly along a line: only a model of a plastic
 * material does both. In noise, a cell at the end of its range is quieter than before, and cuts
 * every peak alike. Failing those signs, a straight rise to a level may be an ideally plastic
 * material's, and a slow arrival that of any material. */
static bool may_be_material(const Curve *curve, const LevelTop *top) {
    if (top->scatter == 0) {
        LineFit rise = fit_between(curve, top, 0.25, 0.97);
        return !returns_to(curve, top) &&
               !(rise.error * sqrt((double)(rise.end - rise.first)) > NO_SCATTER);
    }
    LineFit lower = fit_between(curve, top, 0.25, 0.6);
    LineFit upper = fit_between(curve, top, 0.6, 0.97);
    double scatter = ams_scatter(curve->stress + lower.first, upper.end - lower.first);
    if (scatter > 3 * top->scatter + NO_SCATTER * top->level || returns_to(curve, top)) {
        return false;
    }
    bool bends = fabs(upper.slope / lower.slope - 1) > 0.001 + 4 * hypot(lower.error, upper.error);
    return !bends || top->slope < 0.25 * lower.slope;
}

/* Load cells are made for 1, 2, 2.5 or 5 times a power of ten. */
static bool is_rating(double newtons) {
    static const double RATINGS[] = {1, 2, 2.5, 5, 10};
    double leading = newtons / pow(10, floor(log10(newtons)));
    for (size_t k = 0; k < AMS_LENGTH(RATINGS); k++) {
        if (fabs(leading / RATINGS[k] - 1) < 5e-4) {
            return true;
        }
    }
    return false;
}

size_t ams_curve_saturation(const Curve *curve, double per_newton, unsigned *flags) {
    size_t peak = ams_first_highest(curve->stress, 0, curve->count);
    LevelTop top = exact_top(curve, peak);
    top = isnan(top.slope) ? noisy_top(curve, peak) : top;
    if (isnan(top.slope)) {
        return curve->count;
    }
    if (!(per_newton > 0 && is_rating(top.level / per_newton)) && may_be_material(curve, &top)) {
        *flags |= top.scatter > 0 ? FLAG_FLAT_TOP : 0;
        return curve->count;
    }
    *flags |= FLAG_SATURATED;
    return ams_first_reaching(curve->stress, 0, peak, top.level - 2 * top.scatter);
}
