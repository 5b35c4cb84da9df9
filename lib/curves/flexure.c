/* Bending of bars and rods on two supports, following ASTM D790 and ISO 178 for one loading nose
 * and ASTM D6272 for two. Stress and strain are those of the outer surface, by beam theory. */
#include "curves/actions.h"
#include "curves/test_kind.h"
#include "io/table/load.h"

#include <math.h>

enum { MODULUS, STRENGTH, STRAIN_AT_STRENGTH, YIELD, STRAIN_AT_BREAK, STRESS_AT_BREAK };
enum { WIDTH, THICKNESS, DIAMETER, SPAN, LOAD_SPAN };

static const PropertySpec PROPERTIES[] = {
    {"modulus_mpa", false}, {"strength_mpa", false},       {"strain_at_strength_pct", false},
    {"yield_mpa", true},    {"strain_at_break_pct", true}, {"stress_at_break_mpa", true},
};

static const OptionSpec OPTIONS[] = {
    {"span", OPTION_NUMBER, .help = "Between the supports, in mm", .low = 1e-6, .high = 1e6},
    {"load_span", OPTION_NUMBER, .help = "Between the two noses of a four-point test, in mm",
     .low = 1e-6, .high = 1e6},
    {"deflection_at", OPTION_CHOICE, "auto",
     "Where a four-point test's deflection is measured; by default a crosshead's is at the noses",
     .choices = "auto noses middle"},
    {"strain_limit", OPTION_NUMBER, "5", "The strength is the highest stress up to this % strain",
     0.01, .high = 100},
    AMS_MODULUS_OPTION("least_squares"),
    {0},
};

const Action ams_flexure_action = {
    "flexure", "Finds the properties of three-point and four-point bending curves",
    AMS_OPTION_TABLES(OPTIONS, ams_section_options, ams_curve_options, ams_curve_file_options,
                      ams_file_options),
    NULL};

/* The first source that tells the section's shape decides whether it is a rod. */
static void find_section(SizeSources sources, Sourced *sizes) {
    static const Dimension SHAPE[] = {DIM_WIDTH, DIM_THICKNESS, DIM_DIAMETER, DIM_COUNT};
    Sourced diameter = ams_sizes_one(sources, DIM_DIAMETER);
    Sourced first = ams_sizes_first(sources, SHAPE);
    if (diameter.value > 0 && first.source == diameter.source && first.value == diameter.value) {
        sizes[DIAMETER] = diameter;
    } else {
        sizes[WIDTH] = ams_sizes_one(sources, DIM_WIDTH);
        sizes[THICKNESS] = ams_sizes_one(sources, DIM_THICKNESS);
    }
}

static ams_status find_spans(Job *job, const TestSetup *setup, Sourced *sizes) {
    SizeSources sources = setup->sources;
    sizes[SPAN] = ams_sizes_one(sources, DIM_SPAN);
    /* A machine may list the spacing of noses that this test did not use. */
    sources.count = setup->is_four_point ? sources.count : sources.from_user;
    sizes[LOAD_SPAN] = ams_sizes_one(sources, DIM_LOAD_SPAN);
    if (sizes[SPAN].value == 0) {
        return AMS_FAIL(job, AMS_ERROR_DATA,
                        "the distance between the supports is needed: give option 'span' (mm)%s",
                        sizes[THICKNESS].value + sizes[DIAMETER].value > 0
                            ? ""
                            : ", with option 'width' and option 'thickness', or option 'diameter'");
    }
    if (setup->is_four_point && sizes[LOAD_SPAN].value == 0 &&
        ams_config_switch(setup->config, "check_test")) {
        return AMS_FAIL(job, AMS_ERROR_DATA,
                        "the file says that the test was four-point: give the distance between the "
                        "noses in option 'load_span' (mm), or turn option 'check_test' off");
    }
    if (sizes[LOAD_SPAN].value >= sizes[SPAN].value) {
        return AMS_FAIL(job, AMS_ERROR_DATA, "option 'load_span' must be below option 'span'");
    }
    return AMS_OK;
}

/* Each nose stands `arm` from its support, and carries half the force. */
static ams_status scale(Job *job, const TestSetup *setup, Scaling *scaling) {
    bool is_force = setup->choice.load.unit.quantity == QUANTITY_FORCE;
    bool is_length = setup->choice.deformation.unit.quantity == QUANTITY_LENGTH;
    Sourced *sizes = scaling->sizes;
    if (!is_force && !is_length) {
        return AMS_OK;
    }
    find_section(setup->sources, sizes);
    AMS_TRY(find_spans(job, setup, sizes));
    double span = sizes[SPAN].value;
    double arm = (span - sizes[LOAD_SPAN].value) / 2;
    double depth = sizes[THICKNESS].value + sizes[DIAMETER].value;
    double section_modulus =
        depth * depth * (sizes[DIAMETER].value > 0 ? M_PI * depth / 32 : sizes[WIDTH].value / 6);
    if (depth == 0 || (is_force && section_modulus == 0)) {
        return AMS_FAIL(
            job, AMS_ERROR_DATA,
            "the cross-section is needed: give option 'width' and option 'thickness', "
            "or option 'diameter' (mm); or list each specimen's in option 'dimensions'");
    }
    if (span < 2 * depth) {
        return AMS_FAIL(job, AMS_ERROR_DATA,
                        "a span of %s mm is too short to bend a specimen %s mm deep; check option "
                        "'span' and the section",
                        ams_number_readable(span).text, ams_number_readable(depth).text);
    }
    bool at_noses = ams_config_is(setup->config, "deflection_at", "auto")
                        ? setup->choice.is_crosshead
                        : ams_config_is(setup->config, "deflection_at", "noses");
    double per_mm = at_noses ? 3 * depth / (arm * (3 * span - 4 * arm))
                             : 12 * depth / (3 * span * span - 4 * arm * arm);
    scaling->per_newton = is_force ? arm / (2 * section_modulus) : 0;
    scaling->per_mm = is_length ? per_mm : 0;
    return AMS_OK;
}

/* Sets the peak to the highest stress up to the limit of strain. Returns the sample there. */
static size_t find_strength(const CurveRecord *record, double limit, Landmarks *marks) {
    const Curve *curve = &record->curve;
    double origin = marks->elastic.origin;
    size_t past =
        ams_first_reaching(curve->strain, record->start + 1, record->last + 1, origin + limit);
    size_t top = ams_first_highest(curve->stress, record->start, past);
    marks->peak =
        (CurvePoint){top < record->slip ? curve->strain[top] - origin : NAN, curve->stress[top]};
    bool reaches_limit = past <= record->last;
    if (reaches_limit) {
        double stress = ams_curve_stress_at(curve, record->start, past + 1, origin + limit);
        marks->peak = stress > marks->peak.stress ? (CurvePoint){limit, stress} : marks->peak;
    }
    if ((reaches_limit || !record->is_broken) &&
        ams_record_still_rises(record, reaches_limit ? past : record->furthest)) {
        marks->flags |= FLAG_STILL_RISING;
    }
    return top;
}

static ams_status check_shape(Job *job, const CurveRecord *record, const Scaling *scaling,
                              Findings *found) {
    AMS_TRY(ams_refuse_crushed(job, record, found));
    if (scaling->per_mm > 0 &&
        found->landmarks.peak.strain / scaling->per_mm > scaling->sizes[SPAN].value / 2) {
        return AMS_FAIL(job, AMS_ERROR_DATA,
                        "the load peaks at a deflection of over half the span, which no bent bar's "
                        "does; check option 'span' and option 'strain_unit', or use tensile or "
                        "compression");
    }
    return AMS_OK;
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
    double limit = ams_config_number(config, "strain_limit") / 100;
    bool is_saturated = find_strength(&record, limit, marks) >= record.saturated;
    bool is_cut_short = marks->flags & FLAG_STILL_RISING && marks->last.strain < limit;
    ams_findings_set(found, MODULUS, marks->elastic.line.slope, false);
    ams_findings_set(found, STRENGTH, marks->peak.stress, is_saturated || is_cut_short);
    ams_findings_set(found, STRAIN_AT_STRENGTH, 100 * marks->peak.strain,
                     is_saturated || is_cut_short);
    ams_findings_set(found, YIELD, marks->yield.stress, marks->yielded >= record.saturated);
    ams_findings_set(found, STRAIN_AT_BREAK, 100 * marks->last.strain, !record.is_broken);
    if (record.is_broken) {
        double stress = ams_record_breaking_stress(&record);
        ams_findings_set(found, STRESS_AT_BREAK, stress,
                         record.flags & FLAG_SATURATED && stress == record.strength);
    }
    return AMS_OK;
}

static const Dimension SPAN_ALONE[] = {DIM_SPAN, DIM_COUNT};

static const TestKind FLEXURE = {
    &ams_flexure_action,
    TEST_FLEXURE,
    PROPERTIES,
    AMS_LENGTH(PROPERTIES),
    STRENGTH,
    "width_mm width_from thickness_mm thickness_from diameter_mm diameter_from span_mm span_from "
    "load_span_mm load_span_from",
    SPAN_ALONE,
    SPAN_ALONE,
    .scale = scale,
    .measure = measure,
};

ams_status ams_flexure_curve(ams_context *ctx, const double *force, const double *strain,
                             size_t count, const ams_options *options, ams_result **result) {
    ams_clear_output(result);
    Job job;
    AMS_TRY(AMS_BEGIN(&job, ctx, force, strain, result));
    return ams_test_curve(&job, &FLEXURE, force, strain, count, options, result);
}

ams_status ams_flexure_files(ams_context *ctx, const char *const *paths, size_t count,
                             const ams_options *options, ams_result **result) {
    ams_clear_output(result);
    Job job;
    AMS_TRY(AMS_BEGIN(&job, ctx, paths, result));
    return ams_test_files(&job, &FLEXURE, paths, count, options, result);
}
