/* Fits a formula: what `formula` and `formula_ensemble` share. */
#ifndef AMS_MODELS_FORMULA_SOLVERS_H
#define AMS_MODELS_FORMULA_SOLVERS_H

#include "models/formula/measurements.h"
#include "models/formula/terms.h"

enum { SOLVER_EXACT, SOLVER_COUNT = 6 };

#define AMS_SOLVER_CHOICES "exact gwo sma gsa fpa kh"
extern const char *const ams_solver_names[SOLVER_COUNT];

extern const OptionSpec ams_formula_options[];

typedef struct {
    const Space *space;
    bool by_levels;
    size_t agents, iterations;
    double bound;
    Form form;
    size_t solver;
    uint64_t seed;
} FormulaPlan;

/* From ams_formula_options. The form and the solver are left to the caller. */
FormulaPlan ams_formula_plan(const Training *training);

/* The formula and its convergence live in `arena`. The last loss is the formula's. */
ams_status ams_formula_fit(Job *job, const FormulaPlan *plan, const Measurements *measurements,
                           Arena *arena, Formula *formula, Convergence *convergence);

#endif
