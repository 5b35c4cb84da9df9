/* Support vector regression: errors within epsilon cost nothing, and larger ones their excess. */
#include "models/kernel/exemplars.h"
#include "models/kernel/svr_solver.h"

#include <math.h>

enum { MOST_DEGREE = 10, CACHE_BYTES = 64 << 20 };

typedef enum { KERNEL_RBF, KERNEL_LINEAR, KERNEL_POLYNOMIAL } KernelType;
static const char *const KERNEL_NAMES[] = {"rbf", "linear", "polynomial"};

static const OptionSpec OPTIONS[] = {
    {"kernel", OPTION_CHOICE, "rbf",
     "exp(-gamma distance²), the inner product, or (gamma product + offset)^degree",
     .choices = "rbf linear polynomial", .tuning = "rbf linear polynomial"},
    {"c", OPTION_NUMBER, "1", "The cost of errors; a higher one follows the data more closely",
     1e-6, 1e6, .tuning = "0.1 1 10 100"},
    {"epsilon", OPTION_NUMBER, "0.1",
     "The error that costs nothing, in standard deviations of the target", 0, 100,
     .tuning = "0.01 0.1 0.5 1"},
    {"gamma", OPTION_NUMBER, NULL,
     "The kernel's scale; by default, 1 over the number of inputs times their variance",
     .low = 1e-9, .high = 1e4},
    {"degree", OPTION_INTEGER, "3", "Of the polynomial kernel", .low = 1, .high = MOST_DEGREE},
    {"offset", OPTION_NUMBER, "1", "Of the polynomial kernel; 0 drops its lower powers", .low = 0,
     .high = 1e3},
    {"tolerance", OPTION_NUMBER, "0.001", "The solver's, in standard deviations of the target",
     .low = 1e-10, .high = 0.1},
    {0},
};

typedef struct {
    KernelType kernel;
    double gamma, offset;
    size_t degree;
    double bias;
    Exemplars support; /* with their coefficients */
} Machine;

static void raise_to_degree(const Machine *machine, double *products, size_t count) {
    for (size_t i = 0; i < count; i++) {
        double base = machine->gamma * products[i] + machine->offset;
        products[i] = 1;
        for (size_t d = 0; d < machine->degree; d++) {
            products[i] *= base;
        }
    }
}

static void compare_with_support(const Machine *machine, const double *at, double *out) {
    const Points *points = &machine->support.points;
    if (machine->kernel == KERNEL_RBF) {
        ams_squared_distances(points, at, out);
        ams_kernels()->gaussian(out, machine->gamma, points->stride);
    } else {
        ams_inner_products(points, at, out);
    }
    if (machine->kernel == KERNEL_POLYNOMIAL) {
        raise_to_degree(machine, out, points->count);
    }
}

static void kernel_row(const void *data, size_t row, double *out) {
    const Exemplars *support = &((const Machine *)data)->support;
    compare_with_support(data, support->x + row * support->points.shape->inputs, out);
}

/* scikit-learn's "scale": the variance is of all cells together, with a column for each label. */
static double default_gamma(const Shape *shape, const Samples *samples) {
    double width = (double)ams_indicator_width(shape);
    double sum = 0;
    double squares = 0;
    for (size_t at = 0; at < samples->rows * shape->inputs; at++) {
        double cell = shape->label_counts[at % shape->inputs] > 0 ? 1 : samples->x[at];
        sum += cell;
        squares += cell * cell;
    }
    double cells = width * (double)samples->rows;
    double variance = squares / cells - ams_square(sum / cells);
    return variance > 0 ? 1 / (width * variance) : 1;
}

/* Of all the rows, keeps those with a coefficient. */
static ams_status keep_support(Arena *arena, Exemplars all, const double *b, Exemplars *support) {
    const Shape *shape = all.points.shape;
    size_t count = 0;
    for (size_t i = 0; i < all.count; i++) {
        for (size_t j = 0; j < shape->inputs; j++) {
            all.x[count * shape->inputs + j] = all.x[i * shape->inputs + j];
        }
        all.values[count] = b[i];
        count += b[i] != 0;
    }
    return ams_exemplars_make(arena, shape, all.x, all.values, count, support);
}

static ams_status solve(Job *job, const Training *training, Machine *machine, double *b) {
    size_t stride = machine->support.points.stride;
    SvrProblem problem = {.count = training->samples.rows,
                          .y = training->samples.y,
                          .cost = ams_config_number(training->config, "c"),
                          .epsilon = ams_config_number(training->config, "epsilon"),
                          .tolerance = ams_config_number(training->config, "tolerance"),
                          .kernel_row = kernel_row,
                          .data = machine,
                          .stride = stride,
                          .cached_rows = 1 + CACHE_BYTES / (stride * sizeof(double))};
    return ams_svr_solve(job, &problem, b, &machine->bias);
}

static ams_status fit(Job *job, const Training *training, Arena *arena, void **state) {
    const Config *config = training->config;
    const Samples *samples = &training->samples;
    double gamma = ams_config_number(config, "gamma");
    Machine machine = {.kernel = (KernelType)ams_config_size(config, "kernel"),
                       .gamma = isnan(gamma) ? default_gamma(training->shape, samples) : gamma,
                       .offset = ams_config_number(config, "offset"),
                       .degree = ams_config_size(config, "degree")};
    double *b = AMS_NEW(&job->scratch, samples->rows, double);
    AMS_TRY(ams_exemplars_make(&job->scratch, training->shape, samples->x, samples->y,
                               samples->rows, &machine.support));
    AMS_TRY(solve(job, training, &machine, b));
    AMS_TRY(keep_support(arena, machine.support, b, &machine.support));
    *state = AMS_COPY(arena, &machine, 1, Machine);
    return ams_arena_status(arena);
}

static ams_status predict(Job *job, const void *state, const double *x, size_t rows,
                          const Predicted *predicted) {
    const Machine *machine = state;
    const Exemplars *support = &machine->support;
    double *likeness = AMS_NEW(&job->scratch, support->points.stride, double);
    AMS_TRY(ams_arena_status(&job->scratch));
    for (size_t i = 0; i < rows; i++) {
        compare_with_support(machine, x + i * support->points.shape->inputs, likeness);
        predicted->y[i] =
            machine->bias + ams_kernels()->dot(likeness, support->values, support->count);
    }
    return AMS_OK;
}

static void archive_machine(Archive archive, const Shape *shape, void **state) {
    Machine *machine = ams_archive_state(archive, state, sizeof *machine);
    if (!machine) {
        return;
    }
    size_t kernel = ams_archive_choice(archive, "kernel", machine->kernel, KERNEL_NAMES,
                                       AMS_LENGTH(KERNEL_NAMES));
    if (ams_archive_is_loading(archive)) {
        machine->kernel = (KernelType)kernel;
    }
    ams_archive_number(archive, "gamma", &machine->gamma);
    ams_archive_require(archive, machine->gamma > 0, "gamma");
    ams_archive_number(archive, "offset", &machine->offset);
    ams_archive_size(archive, "degree", &machine->degree, MOST_DEGREE);
    ams_archive_number(archive, "bias", &machine->bias);
    ams_exemplars_archive(archive, shape, &machine->support);
}

static const char *write_c(CSource *source, const void *state) {
    const Machine *machine = state;
    Arena *arena = source->text.arena;
    const char *rows = NULL;
    const char *values = NULL;
    const char *gamma = ams_c_number(source, machine->gamma);
    ams_exemplars_write_c(source, &machine->support, machine->kernel == KERNEL_RBF, &rows, &values);
    const char *kernels[] = {
        [KERNEL_RBF] = ams_format(arena, "exp(-%s * squared_distance(%s, i, x))", gamma, rows),
        [KERNEL_LINEAR] = ams_format(arena, "inner_product(%s, i, x)", rows),
        [KERNEL_POLYNOMIAL] =
            ams_format(arena, "pow(%s * inner_product(%s, i, x) + %s, %zu)", gamma, rows,
                       ams_c_number(source, machine->offset), machine->degree)};
    return ams_c_function(
        source, "machine",
        "    y[0] = %s;\n    for (long i = 0; i < %zu; i++) y[0] += %s[i] * %s;\n",
        ams_c_number(source, machine->bias), machine->support.count, values,
        kernels[machine->kernel]);
}

const Learner ams_svr_learner = {
    .kind = {"svr", "Support vector regression: a smooth fit that ignores small errors",
             AMS_OPTION_TABLES(OPTIONS)},
    .inputs = INPUTS_UNIT,
    .fit = fit,
    .predict = predict,
    .archive = archive_machine,
    .write_c = write_c,
};
