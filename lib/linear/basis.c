#include "linear/basis.h"

#include "base/number.h"
#include "tensor/linalg.h"

#include <math.h>

double ams_vector_length(const double *vector, size_t length) {
    return sqrt(ams_inner_product(vector, vector, length));
}

Basis ams_basis_new(Arena *arena, size_t length, size_t most) {
    size_t capacity = ams_min_size(length, most);
    return (Basis){length, 0, capacity, AMS_NEW(arena, capacity * length, double)};
}

/* Gram-Schmidt. The second pass removes what rounding left of the first, which makes it as accurate
 * as Householder's method. */
double ams_basis_remove(const Basis *basis, double *vector, double *coordinates) {
    for (int pass = 0; pass < 2; pass++) {
        for (size_t k = 0; k < basis->rank; k++) {
            const double *axis = basis->vectors + k * basis->length;
            double along = ams_inner_product(axis, vector, basis->length);
            for (size_t i = 0; i < basis->length; i++) {
                vector[i] -= along * axis[i];
            }
            if (coordinates) {
                coordinates[k] += along;
            }
        }
    }
    return ams_vector_length(vector, basis->length);
}

bool ams_is_negligible(double length, double whole) {
    return length <= 1e-9 * whole;
}

bool ams_basis_extend(Basis *basis, double *vector, double whole, double *coordinates) {
    double left = ams_basis_remove(basis, vector, coordinates);
    if (basis->rank == basis->capacity || ams_is_negligible(left, whole)) {
        return false;
    }
    for (size_t i = 0; i < basis->length; i++) {
        basis->vectors[basis->rank * basis->length + i] = vector[i] / left;
    }
    if (coordinates) {
        coordinates[basis->rank] = left;
    }
    basis->rank++;
    return true;
}
