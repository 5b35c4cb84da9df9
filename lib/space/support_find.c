/* Finds the support of some tested settings. */
#include "space/support.h"

#include "stats/distributions.h"
#include "stats/moments.h"
#include "stats/relation.h"

enum { FEWEST_IN_PATCH = 6, PROBES = 256, MOST_ANCHORS = 256 };

/* Spacings are compared at this quantile, which a few isolated settings do not move. */
static const double WIDE_SPACING = 0.9;

/* A radius is this many wide spacings, and at least spans half a step in two factors at once. */
static const double SPACINGS_IN_RADIUS = 1.25;
static const double LEAST_RADIUS = 0.75;
static const double MARGIN_OF_RADIUS = 0.15;

/* Nineteen times in twenty, n random values come within 3/n of the end of their range. */
static const double MOST_SLACK = 0.05;
static const double MOST_SLACK_OF_VALUE = 0.2; /* so that a positive factor stays so */

/* Past the outermost tested setting: under half a step, yet enough to move two factors at once
 * after changing one at a time. */
static const double BALL_MARGIN = 0.42;

static const double BAND_CORRELATION = 0.6;
static const double FALSE_BAND_RATE = 0.005;

static const double LEAST_RATIO_FOR_LOG = 4;

typedef struct {
    Job *job;
    Arena *arena;
    size_t factors;
    SettingList coordinates; /* of the tested settings */
    double *probes;          /* PROBES settings, with each factor's value drawn on its own */
    Support *support;
} Survey;

/* Sorts the values. */
static double quantile_of(double *values, size_t count, double share) {
    ams_sort_numbers(values, count);
    return values[(size_t)(share * (double)(count - 1) + 0.5)];
}

/* An end that was tested twice was chosen as the limit. */
static void add_slack(const double *sorted, size_t count, Extent *extent) {
    double slack = fmin(3 / (double)count, MOST_SLACK) * (extent->high - extent->low);
    if (count > 1 && sorted[1] > sorted[0]) {
        extent->least -= extent->low >= 0 ? fmin(slack, MOST_SLACK_OF_VALUE * extent->low) : slack;
    }
    if (count > 1 && sorted[count - 2] < sorted[count - 1]) {
        extent->most += slack;
    }
}

/* A factor's unit is its deviation or, if it has few levels, the step between them. */
static void choose_scale(double *sorted, double *spare, size_t count, Extent *extent) {
    if (extent->least > 0 && extent->high >= LEAST_RATIO_FOR_LOG * extent->low) {
        for (size_t i = 0; i < count; i++) {
            spare[i] = log(sorted[i]);
        }
        extent->is_log = fabs(ams_skewness(spare, count)) < fabs(ams_skewness(sorted, count));
    }
    double *values = extent->is_log ? spare : sorted;
    Moments moments = ams_moments_of(values, count, 1);
    size_t steps = ams_distinct_numbers(values, count) - 1;
    for (size_t i = 0; i < steps; i++) {
        values[i] = values[i + 1] - values[i];
    }
    double unit = steps > 0 ? fmax(ams_moments_sd(&moments), quantile_of(values, steps, 0.5)) : 0;
    extent->weight = isnormal(unit) ? 1 / unit : 0;
}

static ams_status find_extent(Job *job, Arena *arena, const Space *space, SettingList tested,
                              size_t j, Extent *extent) {
    const Factor *factor = &space->factors[j];
    bool has_labels = factor->type == FACTOR_CATEGORY;
    size_t count = tested.count;
    double *values = AMS_NEW(&job->scratch, 2 * count, double);
    extent->tested = has_labels ? AMS_NEW(arena, factor->label_count, bool) : NULL;
    AMS_TRY(ams_arena_status(&job->scratch));
    AMS_TRY(ams_arena_status(arena));
    for (size_t i = 0; i < count; i++) {
        values[i] = tested.x[i * space->count + j];
        if (has_labels) {
            extent->tested[(size_t)values[i]] = true;
        }
    }
    if (!has_labels && count > 0) {
        ams_sort_numbers(values, count);
        extent->least = extent->low = values[0];
        extent->most = extent->high = values[count - 1];
        add_slack(values, count, extent);
        choose_scale(values, values + count, count, extent);
    }
    return AMS_OK;
}

static double distance_to(const double *point, SettingList others, size_t factors) {
    double least = INFINITY;
    for (const double *other = others.x; other < others.x + others.count * factors;
         other += factors) {
        double squares = ams_squared_distance(point, other, factors, least);
        least = other != point && squares < least ? squares : least;
    }
    return sqrt(least);
}

/* How far the members lie from their nearest neighbours. */
static double wide_spacing(SettingList members, size_t factors) {
    double distances[PROBES];
    size_t count = ams_min_size(members.count, PROBES);
    for (size_t i = 0; i < count; i++) {
        distances[i] =
            distance_to(members.x + i * members.count / count * factors, members, factors);
    }
    return quantile_of(distances, count, WIDE_SPACING);
}

/* Whether as large a share of the probes as that lies within `reach` of a member. */
static bool covers_probes(const Survey *survey, SettingList members, double reach) {
    size_t covered = 0;
    for (size_t i = 0; i < PROBES; i++) {
        covered +=
            ams_is_near_any(survey->probes + i * survey->factors, members, survey->factors, reach);
    }
    return (double)covered > WIDE_SPACING * PROBES;
}

/* Keeps the members that are over a margin apart. False if those are too many. */
static bool choose_anchors(SettingList members, size_t factors, Patch *patch) {
    SettingList *anchors = &patch->anchors;
    anchors->count = 0;
    for (size_t i = 0; i < members.count; i++) {
        const double *member = members.x + i * factors;
        if (!ams_is_near_any(member, *anchors, factors, patch->margin)) {
            if (anchors->count == MOST_ANCHORS) {
                return false;
            }
            ams_settings_append(anchors, member, factors);
        }
    }
    return true;
}

static ams_status keep_patch(Survey *survey, Patch patch) {
    Support *support = survey->support;
    support->patches = AMS_GROW(survey->arena, support->patches, support->patch_count, Patch);
    AMS_TRY(ams_arena_status(survey->arena));
    support->patches[support->patch_count++] = patch;
    return AMS_OK;
}

static Moments squares_from(const double *centre, SettingList points, size_t factors) {
    Moments squares = {0};
    for (size_t i = 0; i < points.count; i++) {
        ams_moments_add(&squares,
                        ams_squared_distance(centre, points.x + i * factors, factors, INFINITY));
    }
    return squares;
}

/* A composite design, or changing one factor at a time, leaves no holes, yet reaches each factor's
 * ends only with the others near their centres. It fills a ball, and not the box: the average probe
 * lies further out than every tested setting. That cannot happen where levels are equally frequent,
 * as in an array or a hypercube, since there the two have the same mean square. */
static ams_status try_ball(Survey *survey) {
    SettingList tested = survey->coordinates;
    size_t factors = survey->factors;
    double *centre = AMS_NEW(survey->arena, factors, double);
    AMS_TRY(ams_arena_status(survey->arena));
    for (size_t j = 0; j < factors; j++) {
        centre[j] = ams_moments_of(tested.x + j, tested.count, factors).mean;
    }
    double outermost = sqrt(squares_from(centre, tested, factors).high);
    double usual = sqrt(squares_from(centre, (SettingList){survey->probes, PROBES}, factors).mean);
    double radius = outermost + BALL_MARGIN;
    return usual > outermost * (1 + 1e-9)
               ? keep_patch(survey, (Patch){AMS_NOT_FOUND, 0, radius, radius, {centre, 1}})
               : AMS_OK;
}

/* The first of the factors that this one is blended or fixed together with, or AMS_NOT_FOUND. */
static size_t leader_of(const Dependences *dependences, size_t factors, size_t j) {
    const Selection *parts = &dependences->mixture.parts;
    size_t members = 0;
    for (size_t other = 0; other < factors; other++) {
        members += dependences->cluster[other] == dependences->cluster[j];
    }
    return ams_selection_has(parts, j) ? parts->indices[0]
           : members > 1               ? dependences->cluster[j]
                                       : AMS_NOT_FOUND;
}

/* Whether two factors rose or fell together, strongly and beyond chance, as power and speed do in a
 * process window. Two corners are then empty, however small the holes. */
static ams_status find_band(const Survey *survey, SettingList members, bool *has_band) {
    size_t factors = survey->factors;
    const Dependences *dependences = &survey->support->dependences;
    double freedom = (double)members.count - 2;
    double pairs = (double)factors * ((double)factors - 1) / 2;
    Correlations correlations;
    AMS_TRY(
        ams_correlations(&survey->job->scratch, members.x, members.count, factors, &correlations));
    for (size_t a = 0; a < factors; a++) {
        for (size_t b = 0; b < a; b++) {
            double r = fmin(fabs(correlations.correlation[a * factors + b]), 1 - 1e-12);
            if (r >= BAND_CORRELATION &&
                pairs * ams_f_upper(freedom * r * r / (1 - r * r), 1, freedom) < FALSE_BAND_RATE) {
                size_t leader = leader_of(dependences, factors, a);
                *has_band |=
                    leader == AMS_NOT_FOUND || leader != leader_of(dependences, factors, b);
            }
        }
    }
    return AMS_OK;
}

/* Hopkins's test: among evenly spread settings, a random point is no farther from its neighbour
 * than they are from each other. Few settings give a rough figure, and so get a wider margin. */
static ams_status try_patch(Survey *survey, SettingList members, Patch patch) {
    Arena *scratch = &survey->job->scratch;
    size_t factors = survey->factors;
    SettingList distinct = {0};
    AMS_TRY(ams_settings_merge(scratch, factors, members, &distinct));
    if (distinct.count < FEWEST_IN_PATCH) {
        return AMS_OK;
    }
    double spacing = wide_spacing(distinct, factors);
    patch.radius = fmax(SPACINGS_IN_RADIUS * spacing, LEAST_RADIUS);
    double reach = fmax((1.5 + 2 / sqrt((double)distinct.count)) * spacing, patch.radius);
    bool has_band = false;
    AMS_TRY(find_band(survey, distinct, &has_band));
    if (!has_band && covers_probes(survey, distinct, reach)) {
        return AMS_OK;
    }
    patch.margin = MARGIN_OF_RADIUS * patch.radius;
    patch.anchors.x =
        AMS_NEW(survey->arena, ams_min_size(distinct.count, MOST_ANCHORS) * factors, double);
    AMS_TRY(ams_arena_status(survey->arena));
    while (!choose_anchors(distinct, factors, &patch)) {
        AMS_TRY(ams_job_poll(survey->job));
        patch.margin *= SPACINGS_IN_RADIUS;
        patch.radius = fmax(patch.radius, 2 * patch.margin);
    }
    return keep_patch(survey, patch);
}

static ams_status try_labels(Survey *survey, SettingList tested, size_t j, size_t labels) {
    size_t factors = survey->factors;
    SettingList members = {AMS_NEW(&survey->job->scratch, tested.count * factors, double), 0};
    AMS_TRY(ams_arena_status(&survey->job->scratch));
    for (size_t label = 0; label < labels; label++) {
        members.count = 0;
        for (size_t i = 0; i < tested.count; i++) {
            if (tested.x[i * factors + j] == (double)label) {
                ams_settings_append(&members, survey->coordinates.x + i * factors, factors);
            }
        }
        AMS_TRY(ams_job_poll(survey->job));
        if (members.count < tested.count) {
            AMS_TRY(try_patch(survey, members, (Patch){.factor = j, .label = (double)label}));
        }
    }
    return AMS_OK;
}

/* Factors with one leader draw from one tested row, since the holes that they leave are known. No
 * draw varies by the seed. */
static ams_status start_survey(Survey *survey, SettingList tested) {
    Arena *scratch = &survey->job->scratch;
    size_t factors = survey->factors;
    double *values = AMS_NEW(scratch, tested.count, double);
    survey->coordinates =
        (SettingList){AMS_NEW(scratch, tested.count * factors, double), tested.count};
    survey->probes = AMS_NEW(scratch, PROBES * factors, double);
    AMS_TRY(ams_arena_status(scratch));
    for (size_t j = 0; j < factors; j++) {
        for (size_t i = 0; i < tested.count; i++) {
            values[i] = survey->coordinates.x[i * factors + j] =
                ams_extent_coordinate(&survey->support->extents[j], tested.x[i * factors + j]);
        }
        size_t levels = ams_distinct_numbers(values, tested.count);
        size_t leader = leader_of(&survey->support->dependences, factors, j);
        Random random = ams_random_stream(0, leader == AMS_NOT_FOUND ? j : leader);
        for (size_t probe = 0; probe < PROBES; probe++) {
            survey->probes[probe * factors + j] =
                leader == AMS_NOT_FOUND
                    ? values[ams_random_below(&random, levels)]
                    : survey->coordinates.x[ams_random_below(&random, tested.count) * factors + j];
        }
    }
    return AMS_OK;
}

ams_status ams_support_find(Job *job, Arena *arena, const Space *space, SettingList tested,
                            const Dependences *dependences, Support *support) {
    *support = (Support){AMS_NEW(arena, space->count, Extent), .dependences = *dependences};
    AMS_TRY(ams_arena_status(arena));
    AMS_TRY(ams_arena_status(&job->scratch));
    for (size_t j = 0; j < space->count; j++) {
        AMS_TRY(find_extent(job, arena, space, tested, j, &support->extents[j]));
    }
    if (space->count > AMS_MOST_FACTORS_SEARCHED || tested.count < FEWEST_IN_PATCH) {
        return AMS_OK;
    }
    Survey survey = {job, arena, space->count, .support = support};
    AMS_TRY(start_survey(&survey, tested));
    for (size_t j = 0; j < space->count; j++) {
        if (space->factors[j].type == FACTOR_CATEGORY) {
            AMS_TRY(try_labels(&survey, tested, j, space->factors[j].label_count));
        }
    }
    AMS_TRY(try_ball(&survey));
    return try_patch(&survey, survey.coordinates, (Patch){.factor = AMS_NOT_FOUND});
}
