#include "design/plan.h"

extern const DesignKind ams_lhs_design, ams_orthogonal_design, ams_factorial_design,
    ams_d_optimal_design, ams_box_behnken_design, ams_central_composite_design, ams_own_design;

static const DesignKind *const KINDS[] = {
    &ams_lhs_design,       &ams_orthogonal_design,  &ams_factorial_design,
    &ams_d_optimal_design, &ams_box_behnken_design, &ams_central_composite_design,
    &ams_own_design,
};

const Kind *ams_design_kind_at(size_t index) {
    return index < AMS_LENGTH(KINDS) ? &KINDS[index]->kind : NULL;
}
