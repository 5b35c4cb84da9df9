/* Tension, following ASTM D638 and ISO 527-1. */
#include "curves/actions.h"
#include "curves/test_kind.h"
#include "io/table/load.h"

#include <math.h>

enum {
    MODULUS,
    YIELD,
    STRENGTH,
    STRAIN_AT_BREAK,
    TOUGHNESS,
    RESILIENCE,
    YIELD_POINT,
    STRAIN_AT_YIELD_POINT,
    STRESS_AT_BREAK
};

static const PropertySpec PROPERTIES[] = {
    {"modulus_mpa", false},
    {"yield_mpa", true},
    {"uts_mpa", false},
    {"strain_at_break_pct", true},
    {"toughness_mpa", true},
    {"resilience_mpa", true},
    {"yield_point_mpa", true},
    {"strain_at_yield_point_pct", true},
    {"stress_at_break_mpa", true},
};

static const double STIFFEST_PLASTIC = 25000; /* MPa, of those that yield */

/* A specimen is squeezed solid between this strain and 100%. What stiffens like that in tension has
 * been drawn to several times its length. */
static const double LEAST_CRUSHED_STRAIN = 0.15;

/* What a bent bar of plastic seems to reach, when its force and deflection are taken for a pull. */
static const double BENT_MODULUS = 100; /* MPa */
static const double BENT_STRENGTH = 8;
static const double LEAST_BENT_STRENGTH = 0.1;
static const double BENT_STRAIN = 0.25;

static const OptionSpec OPTIONS[] = {AMS_MODULUS_OPTION("least_squares"), {0}};

const Action ams_tensile_action = {"tensile", "Finds the properties of tensile curves",
                                   AMS_OPTION_TABLES(ams_axial_options, ams_section_options,
                                                     OPTIONS, ams_curve_options,
                                                     ams_curve_file_options, ams_file_options),
                                   NULL};

static const TestKind TENSILE;

static ams_status scale(Job *job, const TestSetup *setup, Scaling *scaling) {
    scaling->is_pushed = setup->choice.load.is_reversed;
    scaling->lacks_gauge = setup->choice.without_gauge && setup->choice.is_crosshead;
    return ams_scale_axially(job, &TENSILE, setup, "gauge", scaling);
}

/* Read as tension, a bent bar is as soft as a rubber, but gives way as early as a rigid plastic.
 * Only a foam is really like that. */
static bool seems_bent(const Scaling *scaling, const Landmarks *landmarks) {
    return scaling->per_newton > 0 && scaling->per_mm > 0 &&
           landmarks->elastic.line.slope < BENT_MODULUS && landmarks->peak.stress < BENT_STRENGTH &&
           landmarks->peak.stress > LEAST_BENT_STRENGTH && landmarks->peak.strain < BENT_STRAIN &&
           landmarks->last.strain < 2 * BENT_STRAIN;
}

static ams_status check_shape(Job *job, const CurveRecord *record, const Scaling *scaling,
                              Findings *found) {
    Landmarks *marks = &found->landmarks;
    double strain = record->curve.strain[record->peak] - marks->elastic.origin;
    if (strain > LEAST_CRUSHED_STRAIN && strain < 1) {
        AMS_TRY(ams_refuse_crushed(job, record, found));
    }
    if (seems_bent(scaling, marks) && scaling->is_pushed) {
        found->is_other_test = true;
        return AMS_FAIL(job, AMS_ERROR_DATA,
                        "the load is negative, and as tension the specimen would be as soft as "
                        "rubber but not as stretchy; use flexure for a bent bar, or compression, "
                        "or turn option 'check_test' off");
    }
    marks->flags |= seems_bent(scaling, marks) ? FLAG_SUSPECT_TEST : 0;
    return AMS_OK;
}

/* A metal's stress stops growing too, where it necks. Nobody calls that its yield point. */
static bool is_metals_neck(const CurveRecord *record, const Landmarks *landmarks, size_t point) {
    double past_yield =
        record->curve.strain[point] - landmarks->elastic.origin - landmarks->yield.strain;
    return landmarks->elastic.line.slope > STIFFEST_PLASTIC && past_yield > 0.005;
}

static ams_status measure(Job *job, const Config *config, const CurveMethod *method,
                          const Scaling *scaling, Curve curve, Findings *found) {
    CurveRecord record;
    AMS_TRY(ams_record_to_break(job, curve, method, &record));
    ams_findings_start(&record, method, found);
    Landmarks *marks = &found->landmarks;
    if (ams_config_switch(config, "check_test")) {
        AMS_TRY(check_shape(job, &record, scaling, found));
    }
    bool is_saturated = record.flags & FLAG_SATURATED;
    bool rises = !record.is_broken && ams_record_still_rises(&record, record.furthest);
    marks->flags |= rises ? FLAG_STILL_RISING : 0;
    double modulus = marks->elastic.line.slope;
    bool hides_yield = marks->yielded >= record.saturated;
    if (scaling->lacks_gauge) { /* the grips' give would pass for the specimen's */
        marks->flags |= FLAG_NO_GAUGE;
    } else {
        ams_findings_set(found, MODULUS, modulus, false);
        ams_findings_set(found, YIELD, marks->yield.stress, hides_yield);
        ams_findings_set(found, RESILIENCE, ams_square(marks->yield.stress) / (2 * modulus),
                         hides_yield);
    }
    ams_findings_set(found, STRENGTH, record.strength, is_saturated || rises);
    if (!(record.flags & FLAG_SLIP)) {
        ams_findings_set(found, STRAIN_AT_BREAK, 100 * marks->last.strain, !record.is_broken);
        ams_findings_set(found, TOUGHNESS, ams_landmarks_area(&record, marks, record.furthest),
                         !record.is_broken || is_saturated);
    }
    size_t point = ams_yield_point(&record, marks);
    if (point < record.saturated && !is_metals_neck(&record, marks, point)) {
        ams_findings_set(found, YIELD_POINT, record.curve.stress[point], false);
        ams_findings_set(found, STRAIN_AT_YIELD_POINT,
                         100 * (record.curve.strain[point] - marks->elastic.origin), false);
    }
    if (record.is_broken) {
        double stress = ams_record_breaking_stress(&record);
        ams_findings_set(found, STRESS_AT_BREAK, stress, is_saturated && stress == record.strength);
    }
    return AMS_OK;
}

static const TestKind TENSILE = {
    &ams_tensile_action,
    TEST_TENSILE,
    PROPERTIES,
    AMS_LENGTH(PROPERTIES),
    STRENGTH,
    "area_mm2 area_from gauge_mm gauge_from",
    (const Dimension[]){DIM_GRIPS, DIM_GAUGE, DIM_LENGTH, DIM_COUNT},
    (const Dimension[]){DIM_EXTENSOMETER, DIM_GAUGE, DIM_COUNT},
    .scale = scale,
    .measure = measure,
};

ams_status ams_tensile_curve(ams_context *ctx, const double *force, const double *strain,
                             size_t count, const ams_options *options, ams_result **result) {
    ams_clear_output(result);
    Job job;
    AMS_TRY(AMS_BEGIN(&job, ctx, force, strain, result));
    return ams_test_curve(&job, &TENSILE, force, strain, count, options, result);
}

ams_status ams_tensile_files(ams_context *ctx, const char *const *paths, size_t count,
                             const ams_options *options, ams_result **result) {
    ams_clear_output(result);
    Job job;
    AMS_TRY(AMS_BEGIN(&job, ctx, paths, result));
    return ams_test_files(&job, &TENSILE, paths, count, options, result);
}
