#include "curves/test_kind.h"

#include <math.h>

const OptionSpec ams_section_options[] = {
    {"width", OPTION_NUMBER, .help = "Of a flat specimen, in mm", .low = 1e-6, .high = 1e6},
    {"thickness", OPTION_NUMBER, .help = "Of a flat specimen, in mm", .low = 1e-6, .high = 1e6},
    {"diameter", OPTION_NUMBER, .help = "Of a round specimen, in mm", .low = 1e-6, .high = 1e6},
    {0},
};

const OptionSpec ams_axial_options[] = {
    {"area", OPTION_NUMBER, .help = "The cross-section, in mm²", .low = 1e-9, .high = 1e9},
    {"gauge", OPTION_NUMBER, .help = "The length that turns extension into strain, in mm",
     .low = 1e-6, .high = 1e6},
    {0},
};

const OptionSpec ams_curve_options[] = {
    {"force_unit", OPTION_TEXT,
     .help = "Of the force or stress, such as N, kN, lbf or MPa; by default, what the file says"},
    {"strain_unit", OPTION_TEXT,
     .help = "Of the strain or extension: %, ratio, mm or in; by default, what the file says"},
    {"modulus_from", OPTION_NUMBER, "0.05", "The strain at which the window starts, in %", 0,
     .high = 1000},
    {"modulus_to", OPTION_NUMBER, "0.25", "The strain at which the window ends, in %", 0,
     .high = 1000},
    {"offset", OPTION_NUMBER, "0.2", "Of the yield line, in % strain", 0.001, .high = 100},
    {"break_level", OPTION_NUMBER, "10", "A fall to this % of the strength is the break", 0,
     .high = 50},
    {"toe", OPTION_SWITCH, "on", .help = "Extend the straight part to zero stress, to undo a toe"},
    {"check_test", OPTION_SWITCH, "on",
     .help = "Refuse a curve whose file or shape shows another kind of test"},
    {"curves", OPTION_SWITCH, "off", .help = "Add the table curves, with every corrected point"},
    {0},
};

const OptionSpec ams_curve_file_options[] = {
    {"force_column", OPTION_TEXT, .help = "The column of force or stress, by name or as #2"},
    {"strain_column", OPTION_TEXT, .help = "The column of strain or extension, by name or as #3"},
    {"dimensions", OPTION_TABLE,
     .help = "A sheet of each specimen's sizes, in columns named as the options are"},
    {"runs", OPTION_TABLE,
     .help = "The run sheet, to be joined to the curves as the table dataset"},
    {"id_column", OPTION_TEXT, "specimen",
     .help = "The column of those sheets that names the files"},
    {"average", OPTION_SWITCH, "off", .help = "Give the dataset one row of means for each setting"},
    {"factors", OPTION_TEXT,
     .help = "The columns that replicates share; by default, all but bookkeeping"},
    {0},
};

ams_status ams_scale_axially(Job *job, const TestKind *kind, const TestSetup *setup,
                             const char *length, Scaling *scaling) {
    const Choice *choice = &setup->choice;
    Text lacking = {.arena = &job->scratch};
    if (choice->load.unit.quantity == QUANTITY_FORCE) {
        scaling->sizes[0] = ams_sizes_area(setup->sources);
        scaling->per_newton = 1 / scaling->sizes[0].value;
    }
    if (choice->deformation.unit.quantity == QUANTITY_LENGTH) {
        scaling->sizes[1] =
            ams_sizes_first(setup->sources, choice->is_crosshead ? kind->crosshead_length
                                                                 : kind->extensometer_length);
        scaling->per_mm = 1 / scaling->sizes[1].value;
    }
    if (isinf(scaling->per_newton)) {
        ams_text_add(&lacking, "the cross-section is needed: give option 'area' (mm²), option "
                               "'width' and option 'thickness', or option 'diameter' (mm)");
    }
    if (isinf(scaling->per_mm)) {
        ams_text_add_item(
            &lacking, "; and ",
            "the length over which '%s' was measured is needed: give option '%s' (mm)",
            choice->deformation.name, length);
    }
    AMS_TRY(ams_arena_status(&job->scratch));
    return lacking.length == 0
               ? AMS_OK
               : AMS_FAIL(job, AMS_ERROR_DATA, "%s; or list each specimen's in option 'dimensions'",
                          lacking.data);
}

void ams_findings_start(const CurveRecord *record, const CurveMethod *method, Findings *findings) {
    *findings = (Findings){.landmarks = ams_landmarks_find(record, method), .curve = record->curve};
    for (size_t p = 0; p < AMS_MOST_PROPERTIES; p++) {
        findings->values[p] = NAN;
    }
    const Elastic *elastic = &findings->landmarks.elastic;
    size_t half = ams_first_reaching(record->curve.stress, elastic->start, record->peak,
                                     0.5 * record->strength);
    findings->half_strain = record->curve.strain[half] - elastic->origin;
}

/* The mean slope between two shares of the strain at the peak. */
static double slope_between(const CurveRecord *record, double origin, double from, double to) {
    double strain = record->curve.strain[record->peak] - origin;
    double low = ams_curve_stress_at(&record->curve, record->start, record->peak + 1,
                                     origin + from * strain);
    double high =
        ams_curve_stress_at(&record->curve, record->start, record->peak + 1, origin + to * strain);
    return (high - low) / ((to - from) * strain);
}

ams_status ams_refuse_crushed(Job *job, const CurveRecord *record, Findings *findings) {
    double origin = findings->landmarks.elastic.origin;
    double strain = record->curve.strain[record->peak] - origin;
    double end = record->curve.strain[record->curve.count - 1] - origin;
    if ((record->is_broken && end > 0.97 * strain) || !(strain > 0)) {
        return AMS_OK;
    }
    double early = slope_between(record, origin, 0, 0.12);
    double middle = slope_between(record, origin, 0.25, 0.55);
    double late = slope_between(record, origin, 0.85, 1);
    findings->is_other_test =
        early > 2.5 * middle && late > 2.5 * middle && late * strain > record->strength;
    if (findings->is_other_test) {
        return AMS_FAIL(
            job, AMS_ERROR_DATA,
            "the curve levels off and then climbs steeply without a break, as a "
            "crushed specimen's does; use compression, or turn option 'check_test' off");
    }
    return AMS_OK;
}
