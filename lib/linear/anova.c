#include "linear/anova.h"

#include "stats/distributions.h"
#include "stats/moments.h"
#include "tensor/linalg.h"

#include <math.h>
#include <string.h>

/* Left as it is, rounding error would be tested as if it were an effect. */
static double without_rounding(double ss, const Anova *anova) {
    return ss <= 1e-26 * anova->total.ss ? 0 : ss;
}

static Squares sequential_squares(const LeastSquares *fit, const AnovaTerm *term) {
    Squares squares = {0};
    for (size_t j = term->first; j < term->first + term->count; j++) {
        if (fit->axis[j] != AMS_NOT_FOUND) {
            squares.freedom++;
            squares.ss += ams_square(fit->effects[fit->axis[j]]);
        }
    }
    return squares;
}

/* The rows of the inverse of R that belong to a term are at right angles to every other column
 * that was kept, so they span what only this term reaches. */
static ams_status span_own_part(Arena *scratch, const LeastSquares *fit, size_t first, size_t count,
                                Basis *own) {
    double *unit = AMS_NEW(scratch, fit->columns, double);
    double *dual = AMS_NEW(scratch, fit->q.rank, double);
    *own = ams_basis_new(scratch, fit->q.rank, count);
    AMS_TRY(ams_arena_status(scratch));
    for (size_t j = first; j < first + count; j++) {
        unit[j] = 1;
        ams_least_squares_dual(fit, unit, dual);
        ams_basis_extend(own, dual, ams_vector_length(dual, fit->q.rank), NULL);
        unit[j] = 0;
    }
    return AMS_OK;
}

static void find_coordinates(const Basis *basis, const double *vector, double *coordinates) {
    for (size_t k = 0; k < basis->rank; k++) {
        coordinates[k] =
            ams_inner_product(basis->vectors + k * basis->length, vector, basis->length);
    }
}

/* Adds the vector that has these coordinates. */
static void combine(const Basis *basis, const double *coordinates, double *vector) {
    for (size_t k = 0; k < basis->rank; k++) {
        for (size_t i = 0; i < basis->length; i++) {
            vector[i] += coordinates[k] * basis->vectors[k * basis->length + i];
        }
    }
}

/* Columns of other terms that were left out may reach into the term's own part too. Taking that
 * away is what makes the sum independent of the order of aliased terms. */
ams_status ams_tested_space(Arena *scratch, const LeastSquares *fit, size_t first, size_t count,
                            Basis *space) {
    Basis own;
    AMS_TRY(span_own_part(scratch, fit, first, count, &own));
    Basis split = ams_basis_new(scratch, own.rank, own.rank);
    double *part = AMS_NEW(scratch, own.rank, double);
    *space = ams_basis_new(scratch, own.length, own.rank);
    AMS_TRY(ams_arena_status(scratch));
    for (size_t j = 0; j < fit->columns; j++) {
        if ((j < first || j >= first + count) && fit->axis[j] == AMS_NOT_FOUND) {
            const double *column = fit->r + j * fit->q.capacity;
            find_coordinates(&own, column, part);
            ams_basis_extend(&split, part, ams_vector_length(column, fit->q.rank), NULL);
        }
    }
    if (split.rank == 0) {
        *space = own;
        return AMS_OK;
    }
    for (size_t k = 0; k < own.rank; k++) {
        memset(part, 0, own.rank * sizeof *part);
        part[k] = 1;
        if (ams_basis_extend(&split, part, 1, NULL)) {
            combine(&own, split.vectors + (split.rank - 1) * own.rank,
                    space->vectors + space->rank++ * own.length);
        }
    }
    return AMS_OK;
}

double ams_squares_along(const Basis *basis, const double *vector) {
    double sum = 0;
    for (size_t k = 0; k < basis->rank; k++) {
        sum += ams_square(
            ams_inner_product(basis->vectors + k * basis->length, vector, basis->length));
    }
    return sum;
}

ams_status ams_anova_term(Job *job, const Anova *anova, AnovaTerm *term) {
    Arena mark = job->scratch;
    Basis space;
    AMS_TRY(ams_job_poll(job));
    AMS_TRY(ams_tested_space(&job->scratch, &anova->fit, term->first, term->count, &space));
    term->adjusted = (Squares){
        space.rank, without_rounding(ams_squares_along(&space, anova->fit.effects), anova)};
    term->sequential = sequential_squares(&anova->fit, term);
    term->sequential.ss = without_rounding(term->sequential.ss, anova);
    ams_arena_rewind(&job->scratch, mark);
    return AMS_OK;
}

ams_status ams_anova(Job *job, const double *x, const double *y, size_t rows, size_t columns,
                     AnovaTerm *terms, size_t term_count, Anova *anova) {
    double *shifted = AMS_NEW(&job->scratch, rows, double);
    AMS_TRY(ams_arena_status(&job->scratch));
    anova->offset = y[0];
    for (size_t i = 0; i < rows; i++) {
        shifted[i] = y[i] - anova->offset;
    }
    LeastSquares *fit = &anova->fit;
    AMS_TRY(ams_least_squares(job, x, shifted, rows, columns, fit));
    anova->total = (Squares){rows - 1, ams_moments_of(shifted, rows, 1).squares};
    anova->residual = (Squares){rows - fit->q.rank, without_rounding(fit->residual_ss, anova)};
    for (size_t t = 0; t < term_count; t++) {
        AMS_TRY(ams_anova_term(job, anova, &terms[t]));
    }
    return AMS_OK;
}

double ams_mean_square(Squares squares) {
    return squares.freedom > 0 ? squares.ss / (double)squares.freedom : NAN;
}

double ams_f_ratio(Squares effect, Squares error) {
    return error.ss > 0 ? ams_mean_square(effect) / ams_mean_square(error) : NAN;
}

double ams_f_test(Squares effect, Squares error) {
    return ams_f_upper(ams_f_ratio(effect, error), (double)effect.freedom, (double)error.freedom);
}

/* The rank of the terms' columns, once the mean (their first coordinate) is taken out. */
static size_t rank_of(Arena *scratch, const LeastSquares *fit, const ModelTerm *terms,
                      size_t count) {
    Arena mark = *scratch;
    size_t length = fit->q.rank;
    Basis basis = ams_basis_new(scratch, length, terms[0].count + terms[count - 1].count);
    double *column = AMS_NEW(scratch, length, double);
    for (size_t t = 0; t < count && !scratch->failed; t++) {
        for (size_t j = terms[t].first; j < terms[t].first + terms[t].count; j++) {
            memcpy(column, fit->r + j * fit->q.capacity, length * sizeof *column);
            double whole = ams_vector_length(column, length);
            column[0] = 0;
            ams_basis_extend(&basis, column, whole, NULL);
        }
    }
    ams_arena_rewind(scratch, mark);
    return basis.rank;
}

size_t ams_anova_overlap(Arena *scratch, const Anova *anova, const ModelTerm *a,
                         const ModelTerm *b) {
    size_t apart = rank_of(scratch, &anova->fit, a, 1) + rank_of(scratch, &anova->fit, b, 1);
    return apart - rank_of(scratch, &anova->fit, (ModelTerm[]){*a, *b}, 2);
}
