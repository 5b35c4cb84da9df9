/* A kind of test says how readings become stress and strain, and what to read from the curve. The
 * reading of files, the joining and the tables are the same for all. */
#ifndef AMS_CURVES_TEST_KIND_H
#define AMS_CURVES_TEST_KIND_H

#include "curves/measure/landmarks.h"
#include "curves/read/choice.h"
#include "curves/read/sizes.h"
#include "curves/read/test_type.h"

enum { AMS_MOST_PROPERTIES = 12, AMS_MOST_SIZES_SHOWN = 5 };

/* How one specimen's readings become stress and strain. */
typedef struct {
    double per_newton, per_mm;           /* 0 where the file has stress, or strain, already */
    double density;                      /* g/cm³, or 0 */
    bool is_pushed;                      /* the load is negative */
    bool lacks_gauge;                    /* of an extensometer, so the crosshead stands in for it */
    Sourced sizes[AMS_MOST_SIZES_SHOWN]; /* that were used, in the order of the kind's columns */
} Scaling;

/* What a curve shows. */
typedef struct {
    double values[AMS_MOST_PROPERTIES]; /* NaN where the curve does not give one */
    bool is_limit[AMS_MOST_PROPERTIES]; /* the true value is at least this */
    Landmarks landmarks;
    Curve curve;                     /* without its artefacts */
    double half_strain;              /* at half the stress of the rise */
    bool is_other_test;              /* by its shape, for which it was refused */
    double plateau_from, plateau_to; /* strains, or 0 */
} Findings;

typedef struct {
    const char *name;
    bool hides_limit; /* in the table "specimens", where a number would pass for a measurement */
} PropertySpec;

typedef struct {
    const Config *config;
    SizeSources sources;
    Choice choice;
    bool is_four_point; /* by the file's words */
} TestSetup;

typedef struct {
    const Action *action;
    TestType type;
    const PropertySpec *properties;
    size_t property_count;
    size_t strength;          /* which of them */
    const char *size_columns; /* of the table "channels": each size, and where it came from */
    const Dimension *crosshead_length, *extensometer_length;     /* for ams_sizes_first() */
    ams_status (*check_options)(Job *job, const Config *config); /* or NULL */
    ams_status (*scale)(Job *job, const TestSetup *setup, Scaling *scaling);
    ams_status (*measure)(Job *job, const Config *config, const CurveMethod *method,
                          const Scaling *scaling, Curve curve, Findings *findings);
} TestKind;

/* ---- test_kind.c: what the kinds share ---- */

extern const OptionSpec ams_section_options[], ams_axial_options[], ams_curve_options[],
    ams_curve_file_options[];

/* The option `modulus`, whose default differs between kinds. */
#define AMS_MODULUS_OPTION(preset)                                                                 \
    {                                                                                              \
        "modulus", OPTION_CHOICE, preset,                                                          \
            "A fit over the window, the chord between its ends, or the steepest straight stretch", \
            .choices = "least_squares chord steepest"                                              \
    }

/* Stress is force over area, and strain is travel over a length, which the option `length` gives.
 * Fills the first two sizes. */
ams_status ams_scale_axially(Job *job, const TestKind *kind, const TestSetup *setup,
                             const char *length, Scaling *scaling);

/* Starts the findings of a record: its landmarks, and no values yet. */
void ams_findings_start(const CurveRecord *record, const CurveMethod *method, Findings *findings);

/* Fails if the specimen gives way, and then stiffens sharply, as one that is squeezed solid does.
 */
ams_status ams_refuse_crushed(Job *job, const CurveRecord *record, Findings *findings);

static inline void ams_findings_set(Findings *findings, size_t property, double value,
                                    bool is_limit) {
    findings->values[property] = value;
    findings->is_limit[property] = is_limit && value > 0;
}

/* ---- calls.c: the bodies of the public functions ---- */

ams_status ams_test_curve(Job *job, const TestKind *kind, const double *force, const double *strain,
                          size_t count, const ams_options *options, ams_result **result);
ams_status ams_test_files(Job *job, const TestKind *kind, const char *const *paths, size_t count,
                          const ams_options *options, ams_result **result);

#endif
