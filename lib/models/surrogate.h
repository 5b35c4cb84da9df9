/* The numeric heart of a model: its parts, and what its intervals need. Validation fits these
 * directly; ams_model adds the names, the data and the file format. */
#ifndef AMS_MODELS_SURROGATE_H
#define AMS_MODELS_SURROGATE_H

#include "models/part.h"

/* What is known about one target's errors, and where it was measured. */
typedef struct {
    double *scores; /* sorted errors on left-out specimens, each divided by its spread */
    size_t score_count;
    size_t settings;
    double sd;
    bool never_negative;
    double *low, *high; /* the tested range of each factor */
    bool **tested;      /* for each category, which labels were */
} Trust;

typedef struct {
    const Learner *learner;
    const Space *space;
    size_t targets;
    Part *parts;
    size_t part_count;
    Trust *trust; /* of each target */
} Surrogate;

/* The options of the wrapper, which every action that fits takes. */
extern const OptionSpec ams_fitting_options[];

/* Every target must be measured somewhere in `samples`. The surrogate borrows the space. */
ams_status ams_surrogate_fit(Job *job, Arena *arena, const Recipe *recipe, const Samples *samples,
                             Surrogate *surrogate);

/* Fills in all of each Trust but the scores. */
ams_status ams_surrogate_survey(Job *job, Arena *arena, const Samples *samples,
                                Surrogate *surrogate);

/* Fills rows x targets values. With `wanted`, other targets may be left as they are. */
ams_status ams_surrogate_predict(Job *job, const Surrogate *surrogate, const double *settings,
                                 size_t rows, const bool *wanted, const Predicted *out);

/* Each is rows x targets. The bounds are NaN where there is no interval at this level. */
typedef struct {
    double *y, *low, *high;
} Forecast;

/* Predictions with intervals for one new specimen, in the job's scratch memory. */
ams_status ams_surrogate_forecast(Job *job, const Surrogate *surrogate, const double *settings,
                                  size_t rows, double level, Forecast *forecast);

/* One prediction, with what the width of its intervals depends on. */
typedef struct {
    const Trust *trust;
    double y, spread, doubt;
} Estimate;

/* From cell `at` of predictions that have their spread. */
Estimate ams_estimate(const Surrogate *surrogate, const double *settings,
                      const Predicted *predicted, size_t at);

/* An interval's level, worked out once for many estimates of one target. */
typedef struct {
    double score, normal_score; /* NaN if there are too few settings */
} Level;

Level ams_level_of(const Trust *trust, double level);
double ams_half_width(const Estimate *estimate, Level level);

/* The chance that a specimen exceeds a value, as far as the left-out errors can tell. */
double ams_chance_above(const Estimate *estimate, double value);

/* The fewest settings that can support an interval at this level. */
size_t ams_settings_for_level(double level);

/* How far a value lies outside what was tested: in widths of the tested range, or 1 for an
 * untested label. 0 inside. */
double ams_trust_excess(const Trust *trust, size_t factor, double value);

#endif
