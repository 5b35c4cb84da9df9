#include "models/kernel/exemplars.h"

#include <string.h>

ams_status ams_exemplars_make(Arena *arena, const Shape *shape, const double *x,
                              const double *values, size_t count, Exemplars *exemplars) {
    *exemplars = (Exemplars){.count = count,
                             .x = AMS_COPY(arena, x, count * shape->inputs, double),
                             .values = AMS_COPY(arena, values, count, double)};
    return ams_points_make(arena, shape, x, count, &exemplars->points);
}

/* Two labels differ in two of their columns, and their indices by at least 1. */
void ams_squared_distances(const Points *points, const double *at, double *out) {
    const Kernels *kernels = ams_kernels();
    memset(out, 0, points->stride * sizeof *out);
    for (size_t j = 0; j < points->shape->inputs; j++) {
        bool is_category = points->shape->label_counts[j] > 0;
        kernels->add_squared_distances(out, points->x + j * points->stride, at[j], points->caps[j],
                                       is_category ? 2 : 1, points->stride);
    }
}

void ams_inner_products(const Points *points, const double *at, double *out) {
    const Kernels *kernels = ams_kernels();
    memset(out, 0, points->stride * sizeof *out);
    for (size_t j = 0; j < points->shape->inputs; j++) {
        const double *input = points->x + j * points->stride;
        if (points->shape->label_counts[j] > 0) { /* 1 for the same label, else 0 */
            kernels->add_scaled(out, points->ones, 1, points->stride);
            kernels->add_squared_distances(out, input, at[j], 1, -1, points->stride);
        } else {
            kernels->add_scaled(out, input, at[j], points->stride);
        }
    }
}

void ams_exemplars_archive(Archive archive, const Shape *shape, Exemplars *exemplars) {
    ams_archive_size(archive, "rows", &exemplars->count, UINT32_MAX);
    ams_archive_doubles(archive, "x", &exemplars->x, exemplars->count * shape->inputs);
    ams_archive_doubles(archive, "values", &exemplars->values, exemplars->count);
    if (ams_archive_is_loading(archive) && ams_archive_ok(archive)) {
        ams_status status = ams_points_make(ams_archive_arena(archive), shape, exemplars->x,
                                            exemplars->count, &exemplars->points);
        ams_archive_require(archive, status == AMS_OK, "x");
    }
}

void ams_exemplars_write_c(CSource *source, const Exemplars *exemplars, bool by_distance,
                           const char **rows, const char **values) {
    static const char DISTANCE[] =
        "static double squared_distance(const double *rows, long i, const double *x) {\n"
        "    double sum = 0;\n"
        "    for (int j = 0; j < FACTORS; j++) {\n"
        "        double step = rows[i * FACTORS + j] - x[j];\n"
        "        sum += label_counts[j] == 0 ? step * step : step != 0 ? 2 : 0;\n"
        "    }\n"
        "    return sum;\n"
        "}\n";
    static const char PRODUCT[] =
        "static double inner_product(const double *rows, long i, const double *x) {\n"
        "    double sum = 0;\n"
        "    for (int j = 0; j < FACTORS; j++) {\n"
        "        double value = rows[i * FACTORS + j];\n"
        "        sum += label_counts[j] == 0 ? value * x[j] : value == x[j] ? 1 : 0;\n"
        "    }\n"
        "    return sum;\n"
        "}\n";
    ams_c_share(source, by_distance ? DISTANCE : PRODUCT);
    *rows = ams_c_doubles(source, "rows", exemplars->x,
                          exemplars->count * exemplars->points.shape->inputs);
    *values = ams_c_doubles(source, "values", exemplars->values, exemplars->count);
}
