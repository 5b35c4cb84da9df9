/* An orthonormal basis that grows one vector at a time. Unlike a pivoted QR it keeps the caller's
 * order, so it tells which columns repeat earlier ones. */
#ifndef AMS_LINEAR_BASIS_H
#define AMS_LINEAR_BASIS_H

#include "base/arena.h"

typedef struct {
    size_t length; /* of each vector */
    size_t rank, capacity;
    double *vectors; /* one after another */
} Basis;

double ams_vector_length(const double *vector, size_t length);

/* An empty basis with room for `most` vectors. Check the arena before using it. */
Basis ams_basis_new(Arena *arena, size_t length, size_t most);

/* Takes from `vector` its part within the basis, and adds that part's coordinates to
 * `coordinates`, unless that is NULL. Returns the length of what is left. */
double ams_basis_remove(const Basis *basis, double *vector, double *coordinates);

/* Whether a length is mere rounding error in a vector of length `whole`. */
bool ams_is_negligible(double length, double whole);

/* The same, but what is left joins the basis, unless it is negligible beside `whole`. */
bool ams_basis_extend(Basis *basis, double *vector, double whole, double *coordinates);

#endif
