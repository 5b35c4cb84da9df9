/* The lasso (Tibshirani 1996), by coordinate descent on covariances (Friedman, Hastie and
 * Tibshirani 2010). It minimises half the mean squared error plus alpha times the absolute slopes,
 * where a number's slope is for each standard deviation of it. */
#include "data/splits.h"
#include "models/formula/least_squares.h"
#include "tensor/kernels.h"

#include <math.h>

enum { FOLDS = 10, PATH_STEPS = 31, STEPS_IN_DECADE = 10 };

typedef struct {
    double tolerance; /* the largest change of the fit in a sweep, in deviations of the target */
    size_t most_sweeps;
} Effort;

static const Effort ROUGH = {1e-5, 2000};
static const Effort FINE = {1e-9, 2000000};

static const OptionSpec OPTIONS[] = {
    {"alpha", OPTION_NUMBER, NULL,
     "The penalty on the absolute slopes; by default, the best on settings left out", 1e-6, 1e6,
     .tuning = "log 0.0001..1"},
    {0},
};

/* The moments of some rows, and the slopes so far. */
typedef struct {
    size_t width;
    double y_mean;
    double *means;
    double *covariances; /* width x width */
    double *units;       /* in which each slope is penalised */
    double *pulls;       /* the covariance of each column with the residuals */
    double *slopes;
} Descent;

/* `columns` are the samples' indicators. */
typedef struct {
    const Shape *shape;
    const Samples *samples;
    const double *columns;
} Design;

static void set_units(const Shape *shape, const Descent *descent) {
    for (size_t j = 0, column = 0; j < shape->inputs; j++) {
        for (size_t end = column + ams_max_size(1, shape->label_counts[j]); column < end;
             column++) {
            double variance = descent->covariances[column * (descent->width + 1)];
            descent->units[column] = shape->label_counts[j] > 0 ? 1 : sqrt(variance);
        }
    }
}

static ams_status start(Job *job, const Design *design, const size_t *rows, size_t count,
                        Descent *descent) {
    Arena *scratch = &job->scratch;
    size_t width = ams_indicator_width(design->shape);
    double *x = ams_gather_rows(scratch, design->columns, width, rows, count);
    const double *y = ams_gather_rows(scratch, design->samples->y, 1, rows, count);
    *descent = (Descent){.width = width,
                         .means = AMS_NEW(scratch, width, double),
                         .covariances = AMS_NEW(scratch, width * width, double),
                         .units = AMS_NEW(scratch, width, double),
                         .pulls = AMS_NEW(scratch, width, double),
                         .slopes = AMS_NEW(scratch, width, double)};
    AMS_TRY(ams_arena_status(scratch));
    descent->y_mean = ams_scale_standard(y, count, 1).center;
    for (size_t j = 0; j < width; j++) {
        descent->means[j] = ams_scale_standard(x + j, count, width).center;
    }
    const Kernels *kernels = ams_kernels();
    for (size_t i = 0; i < count; i++, x += width) {
        AMS_TRY(ams_job_poll(job));
        kernels->add_scaled(x, descent->means, -1, width);
        kernels->add_scaled(descent->pulls, x, (y[i] - descent->y_mean) / (double)count, width);
        for (size_t j = 0; j < width; j++) {
            kernels->add_scaled(descent->covariances + j * width, x, x[j] / (double)count, width);
        }
    }
    set_units(design->shape, descent);
    return AMS_OK;
}

/* Moves each slope in turn to its best value, and returns the largest change to the fit. */
static double sweep(const Descent *descent, double alpha) {
    double largest = 0;
    for (size_t j = 0; j < descent->width; j++) {
        const double *covariances = descent->covariances + j * descent->width;
        double variance = covariances[j];
        double pull = descent->pulls[j] + variance * descent->slopes[j];
        double excess = fabs(pull) - alpha * descent->units[j];
        double slope = excess > 0 && variance > 0 ? copysign(excess, pull) / variance : 0;
        double change = slope - descent->slopes[j];
        if (change != 0) {
            ams_kernels()->add_scaled(descent->pulls, covariances, -change, descent->width);
            descent->slopes[j] = slope;
            largest = fmax(largest, fabs(change) * sqrt(variance));
        }
    }
    return largest;
}

static ams_status descend(Job *job, const Descent *descent, double alpha, Effort effort,
                          bool *settled) {
    *settled = false;
    for (size_t sweeps = 0; !*settled && sweeps < effort.most_sweeps; sweeps++) {
        AMS_TRY(ams_job_poll(job));
        *settled = sweep(descent, alpha) < effort.tolerance;
    }
    return AMS_OK;
}

static double intercept_of(const Descent *descent) {
    return descent->y_mean - ams_kernels()->dot(descent->means, descent->slopes, descent->width);
}

/* The path starts at the least alpha that holds every slope at zero. */
static double alpha_at(double first, size_t step) {
    return first * pow(10, -(double)step / STEPS_IN_DECADE);
}

static double first_alpha(const Descent *descent) {
    double first = 0;
    for (size_t j = 0; j < descent->width; j++) {
        first = descent->units[j] > 0 ? fmax(first, fabs(descent->pulls[j]) / descent->units[j])
                                      : first;
    }
    return first;
}

/* Adds the test rows' squared errors at each step of the path. */
static ams_status score_path(Job *job, const Design *design, const Split *split, double first,
                             double *squares) {
    Descent descent;
    AMS_TRY(start(job, design, split->train, split->train_count, &descent));
    for (size_t step = 0; step < PATH_STEPS; step++) {
        bool settled = false;
        AMS_TRY(descend(job, &descent, alpha_at(first, step), ROUGH, &settled));
        double intercept = intercept_of(&descent);
        for (size_t i = 0; i < split->test_count; i++) {
            const double *x = design->columns + split->test[i] * descent.width;
            double fitted = intercept + ams_kernels()->dot(x, descent.slopes, descent.width);
            squares[step] += ams_square(fitted - design->samples->y[split->test[i]]);
        }
    }
    return AMS_OK;
}

/* A tie goes to the smaller alpha: with too few settings to tell, the fit follows the data. */
static ams_status choose_alpha(Job *job, const Design *design, uint64_t seed, double first,
                               double *alpha) {
    Arena *scratch = &job->scratch;
    const Samples *samples = design->samples;
    size_t folds = ams_min_size(FOLDS, samples->settings);
    const size_t *fold_of_row = ams_deal_folds(scratch, samples, folds, ams_random_stream(seed, 0));
    AMS_TRY(ams_arena_status(scratch));
    double squares[PATH_STEPS] = {0};
    for (size_t fold = 0; folds > 1 && fold < folds; fold++) {
        Arena mark = *scratch;
        Split split;
        AMS_TRY(ams_split_at(scratch, fold_of_row, samples->rows, fold, &split));
        AMS_TRY(score_path(job, design, &split, first, squares));
        ams_arena_rewind(scratch, mark);
    }
    size_t best = 0;
    for (size_t step = 1; step < PATH_STEPS; step++) {
        best = squares[step] <= squares[best] ? step : best;
    }
    *alpha = alpha_at(first, best);
    return AMS_OK;
}

static ams_status fit(Job *job, const Training *training, Arena *arena, void **state) {
    const Samples *samples = &training->samples;
    size_t width = ams_indicator_width(training->shape);
    Design design = {
        training->shape, samples,
        ams_indicators(&job->scratch, training->shape, samples->x, samples->rows, width)};
    size_t *rows = AMS_NEW(&job->scratch, samples->rows, size_t);
    AMS_TRY(ams_arena_status(&job->scratch));
    for (size_t i = 0; i < samples->rows; i++) {
        rows[i] = i;
    }
    Descent descent;
    AMS_TRY(start(job, &design, rows, samples->rows, &descent));
    double alpha = ams_config_number(training->config, "alpha");
    if (isnan(alpha)) {
        AMS_TRY(choose_alpha(job, &design, training->seed, first_alpha(&descent), &alpha));
    }
    bool settled = false;
    AMS_TRY(descend(job, &descent, alpha, FINE, &settled));
    if (!settled) {
        return AMS_FAIL(job, AMS_ERROR_NUMERIC,
                        "the lasso of '%s' did not settle, since some factors nearly repeat "
                        "others; raise option 'alpha'",
                        training->target_names[0]);
    }
    Plane plane = {training->shape, intercept_of(&descent),
                   AMS_COPY(arena, descent.slopes, width, double)};
    *state = AMS_COPY(arena, &plane, 1, Plane);
    return ams_arena_status(arena);
}

const Learner ams_lasso_learner = {
    .kind = {"lasso", "A linear model that sets weak slopes to zero", AMS_OPTION_TABLES(OPTIONS)},
    .fit = fit,
    AMS_PLANE_LEARNER,
};
