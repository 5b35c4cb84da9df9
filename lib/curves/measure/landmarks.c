#include "curves/measure/landmarks.h"

#include "curves/measure/noise.h"

#include <math.h>

enum { FEWEST_IN_WINDOW = 5 };

/* A metal's window, in shares of its yield stress, as ISO 6892-1 suggests. */
static const double METAL_WINDOW_FROM = 0.1;
static const double METAL_WINDOW_TO = 0.4;

static const double SOFTEST_METAL = 15000; /* MPa, as it seems in a window past its yield */

/* How long the stress must stop growing at a yield point, as a share of the strain so far: if it
 * later goes higher, and if it does not. */
static const double YIELD_PAUSE = 0.1;
static const double YIELD_END = 0.02;

/* How far a sample lies to the right of the offset line, in strain. */
static double beyond_line(const Curve *curve, const Elastic *elastic, double offset, size_t i) {
    return curve->strain[i] - elastic->origin - offset -
           (curve->stress[i] - elastic->preload) / elastic->line.slope;
}

/* The first sample past the offset line, or `end`. Noise makes a curve cross many times, so this
 * is the place that leaves the fewest samples on the wrong side. */
static size_t find_crossing(const Curve *curve, const Elastic *elastic, double offset, size_t end) {
    size_t crossing = elastic->line.first;
    long balance = 0;
    long most = 0;
    for (size_t i = elastic->line.first; i < end; i++) {
        double beyond = beyond_line(curve, elastic, offset, i);
        balance += beyond < 0 ? 1 : -1;
        if (balance > most) {
            most = balance;
            crossing = i + 1;
        }
        if (beyond > offset) {
            break;
        }
    }
    return most > 0 ? crossing : end;
}

/* Sets the yield and the sample past it, if the curve crosses the offset line. */
static void find_yield(const CurveRecord *record, double offset, Landmarks *found) {
    const Elastic *elastic = &found->elastic;
    const Curve *curve = &record->bridged;
    const double *y = curve->stress;
    found->yield = (CurvePoint){NAN, NAN};
    size_t end = record->slip;
    size_t i = isnan(elastic->line.slope) ? end : find_crossing(curve, elastic, offset, end);
    if (i == end) {
        return;
    }
    if (i < record->peak && record->peak < end &&
        beyond_line(curve, elastic, offset, record->peak) < 0) {
        return; /* the curve only strayed across, and stiffened again, as a rubber's does */
    }
    size_t top = elastic->line.first;
    for (size_t k = top; k < i; k++) {
        top = y[k] >= y[top] ? k : top;
    }
    double drop = y[top] - y[i] - AMS_NOISE_SPREAD * record->scatter;
    if (drop > 0.03 * record->strength &&
        drop / elastic->line.slope > curve->strain[i] - curve->strain[top]) {
        return; /* the curve fell through the line: a fracture, not a yield */
    }
    double before = beyond_line(curve, elastic, offset, i - 1);
    double after = beyond_line(curve, elastic, offset, i);
    double stress = y[i - 1] + (y[i] - y[i - 1]) * before / (before - after);
    double jumps = record->curve.strain[i] - curve->strain[i];
    found->yield =
        (CurvePoint){offset + (stress - elastic->preload) / elastic->line.slope + jumps, stress};
    found->yielded = i;
}

/* A metal may be half way to its yield within a few readings. They still say more than a window
 * that lies beyond. */
static bool take_first_readings(const CurveRecord *record, Landmarks *found) {
    Elastic *elastic = &found->elastic;
    const double *y = record->bridged.stress;
    size_t first = elastic->start - (elastic->start > 0 && y[elastic->start - 1] <= 0);
    size_t half = ams_first_reaching(y, first, found->yielded, 0.5 * found->yield.stress);
    LineFit line = ams_line_fit(&record->bridged, first, ams_max_size(half, first + 2));
    double doubt = 2 * record->scatter / fabs(y[line.end - 1] - y[first]);
    if (elastic->line.slope < SOFTEST_METAL ||
        !(line.slope * (1 - doubt) > 1.05 * elastic->line.slope)) {
        return false;
    }
    elastic->line = line;
    elastic->flags |= FLAG_TOO_FEW_POINTS;
    return true;
}

/* The usual window is made for plastics. A soft metal is well on its way to yield by the end of it,
 * so there the window goes by stress. Returns whether that gave a surely steeper line. */
static bool lower_window(const CurveRecord *record, Landmarks *found) {
    Elastic *elastic = &found->elastic;
    const double *y = record->bridged.stress;
    double yield = found->yield.stress;
    if (isnan(yield) || y[elastic->line.end - 1] < 0.5 * yield) {
        return false;
    }
    size_t first = ams_first_reaching(y, elastic->start, found->yielded, METAL_WINDOW_FROM * yield);
    size_t end = ams_first_reaching(y, first, found->yielded, METAL_WINDOW_TO * yield);
    if (end - first < FEWEST_IN_WINDOW) {
        return take_first_readings(record, found);
    }
    LineFit lower = ams_line_fit(&record->bridged, first, end);
    if (lower.error > 0.1 || !(lower.slope * (1 - 2 * lower.error) > 1.01 * elastic->line.slope)) {
        return false;
    }
    elastic->line = lower;
    elastic->flags |= FLAG_WINDOW_MOVED;
    return true;
}

static void place_line(const CurveRecord *record, Landmarks *found) {
    const double *x = record->curve.strain;
    LineFit line = found->elastic.line;
    double origin = found->elastic.origin;
    found->window_from = found->window_to = found->foot = NAN;
    if (!isnan(line.slope)) {
        found->window_from = x[line.first] - origin;
        found->window_to = x[line.end - 1] - origin;
        found->foot = line.foot + x[line.first] - record->bridged.strain[line.first] - origin;
    }
}

Landmarks ams_landmarks_find(const CurveRecord *record, const CurveMethod *method) {
    const double *x = record->curve.strain;
    size_t end = ams_min_size(record->slip, record->peak + 1);
    Landmarks found = {.elastic = ams_elastic_find(&record->bridged, record->start, end,
                                                   record->strength, method)};
    find_yield(record, method->offset, &found);
    if (method->modulus == MODULUS_LEAST_SQUARES && !method->has_own_window &&
        lower_window(record, &found)) {
        find_yield(record, method->offset, &found);
    }
    place_line(record, &found);
    double origin = found.elastic.origin;
    bool slips = record->slip <= record->last;
    bool is_judged = !isnan(found.elastic.line.slope) && record->slip > record->peak;
    found.peak = (CurvePoint){record->slip > record->peak ? x[record->peak] - origin : NAN,
                              record->strength};
    found.last = (CurvePoint){slips ? NAN : x[record->furthest] - origin,
                              record->curve.stress[record->furthest]};
    found.flags = record->flags | found.elastic.flags |
                  (is_judged && isnan(found.yield.stress) ? FLAG_NO_YIELD : 0);
    return found;
}

double ams_landmarks_area(const CurveRecord *record, const Landmarks *landmarks, size_t last) {
    const Curve *curve = &record->curve;
    size_t start = landmarks->elastic.start;
    return 0.5 * curve->stress[start] * (curve->strain[start] - landmarks->elastic.origin) +
           ams_curve_area(curve, start, last);
}

size_t ams_first_above(const Curve *curve, size_t top, size_t end) {
    size_t i = top + 1;
    while (i < end && curve->stress[i] <= curve->stress[top]) {
        i++;
    }
    return i;
}

/* Whether the specimen flows after sample `top`, which is the highest before sample `next`. It has
 * not merely cracked, and the pause is not the work of noise. */
static bool flows(const CurveRecord *record, double origin, size_t top, size_t next) {
    const double *x = record->bridged.strain;
    const double *y = record->bridged.stress;
    double strain = x[top] - origin;
    size_t held = top;
    while (held + 1 < next && y[held + 1] > 0.9 * y[top] - AMS_NOISE_SPREAD * record->scatter) {
        held++;
    }
    if (x[held] - x[top] <= YIELD_END * strain) {
        return false;
    }
    if (top == record->peak) { /* of a noisy rise, the highest reading need not be the last */
        size_t first = ams_first_reaching(x, record->start, top, x[top] - YIELD_PAUSE * strain);
        LineFit around = ams_line_fit(&record->bridged, first, held + 1);
        bool rises = around.slope > 0 && around.error < 0.3;
        return !rises || x[held] - x[top] > YIELD_PAUSE * strain ||
               around.slope * (x[held] - x[top]) > AMS_NOISE_SPREAD * record->scatter;
    }
    LineFit after = ams_line_fit(&record->bridged, top + 1, top + 1 + (next - top) / 3);
    double steepest = after.slope == 0 ? 0 : after.slope + 2 * after.error * fabs(after.slope);
    return x[next - 1] - x[top] > YIELD_PAUSE * strain && steepest < 0.01 * y[top] / strain;
}

size_t ams_yield_point(const CurveRecord *record, const Landmarks *landmarks) {
    if (isnan(landmarks->yield.stress)) {
        return AMS_NOT_FOUND;
    }
    size_t end = ams_min_size(record->slip, record->furthest + 1);
    size_t top = ams_first_highest(record->curve.stress, record->start, landmarks->yielded + 1);
    while (top < end) {
        size_t next = ams_first_above(&record->curve, top, end);
        if (flows(record, landmarks->elastic.origin, top, next)) {
            return top;
        }
        top = next;
    }
    return AMS_NOT_FOUND;
}
