#include "decide/domain.h"

#include <math.h>
#include <string.h>

/* A value from a continuous range is rounded to about this share of its width, to be printable. */
static const double FINEST_SHARE = 1e-3;

/* Deb's distribution indices: the larger, the nearer a child stays to its parents. */
static const double CROSSOVER_INDEX = 15;
static const double MUTATION_INDEX = 20;

static bool allows_all(const Domain *domain, const Axis *axis, const double *setting) {
    for (size_t k = 0; k < axis->factor_count; k++) {
        size_t j = axis->factors[k];
        if (!ams_factor_allows(&domain->space.factors[j], setting[j])) {
            return false;
        }
    }
    return true;
}

static ams_status list_combinations(Job *job, const Domain *domain, const Samples *tested,
                                    Axis *axis) {
    Groups groups;
    AMS_TRY(ams_group_rows(&job->scratch, tested->x, tested->rows, tested->factors, axis->factors,
                           axis->factor_count, &groups));
    axis->combinations = AMS_NEW(&job->scratch, groups.count * axis->factor_count, double);
    AMS_TRY(ams_arena_status(&job->scratch));
    for (size_t g = 0; g < groups.count; g++) {
        const double *setting = tested->x + groups.first_row[g] * tested->factors;
        for (size_t k = 0; k < axis->factor_count; k++) {
            axis->combinations[axis->count * axis->factor_count + k] = setting[axis->factors[k]];
        }
        axis->count += allows_all(domain, axis, setting);
    }
    if (axis->count > 0) {
        return AMS_OK;
    }
    Text names = {.arena = &job->scratch};
    for (size_t k = 0; k < axis->factor_count; k++) {
        ams_text_add_item(&names, ", ", "%s", domain->space.factors[axis->factors[k]].name);
    }
    return AMS_FAIL(job, AMS_ERROR_DATA,
                    "%s were only varied together, and the space holds none of their tested "
                    "combinations; widen it, or turn on option 'extrapolate'",
                    ams_text_string(&names));
}

static size_t cluster_of(const Domain *domain, size_t factor) {
    return domain->dependences.cluster ? domain->dependences.cluster[factor] : factor;
}

ams_status ams_domain_lay_out(Job *job, const Samples *tested, Domain *domain) {
    size_t factors = domain->space.count;
    size_t *members = AMS_NEW(&job->scratch, factors, size_t);
    domain->axes = AMS_NEW(&job->scratch, factors, Axis);
    AMS_TRY(ams_arena_status(&job->scratch));
    for (size_t first = 0; first < factors; first++) {
        Axis axis = {.factors = members};
        for (size_t j = first; j < factors; j++) {
            if (cluster_of(domain, j) == first) {
                axis.factors[axis.factor_count++] = j;
            }
        }
        if (axis.factor_count == 1) {
            axis.count = domain->space.factors[first].level_count;
        } else if (axis.factor_count > 1) {
            AMS_TRY(list_combinations(job, domain, tested, &axis));
        }
        if (axis.factor_count > 0) {
            domain->axes[domain->axis_count++] = axis;
            members += axis.factor_count;
        }
    }
    return AMS_OK;
}

double ams_domain_size(const Domain *domain) {
    double size = 1;
    for (size_t a = 0; a < domain->axis_count; a++) {
        size *= domain->axes[a].count > 0 ? (double)domain->axes[a].count : INFINITY;
    }
    return size;
}

static void place_on_axis(const Domain *domain, const Axis *axis, size_t index, double *setting) {
    if (!axis->combinations) {
        setting[axis->factors[0]] =
            ams_factor_level(&domain->space.factors[axis->factors[0]], index);
        return;
    }
    for (size_t k = 0; k < axis->factor_count; k++) {
        setting[axis->factors[k]] = axis->combinations[index * axis->factor_count + k];
    }
}

void ams_domain_point(const Domain *domain, size_t index, double *setting) {
    for (size_t a = domain->axis_count; a-- > 0;) {
        place_on_axis(domain, &domain->axes[a], index % domain->axes[a].count, setting);
        index /= domain->axes[a].count;
    }
}

static double nearest_value(const Factor *factor, double value) {
    if (factor->type == FACTOR_RANGE && factor->high > factor->low) {
        double scale = pow(10, -floor(log10(FINEST_SHARE * (factor->high - factor->low))));
        value = round(value * scale) / scale;
    }
    return ams_factor_snap(factor, value);
}

static void sample_axis(const Domain *domain, const Axis *axis, Random *random, double *setting) {
    const Factor *factor = &domain->space.factors[axis->factors[0]];
    if (axis->count > 0) {
        place_on_axis(domain, axis, ams_random_below(random, axis->count), setting);
    } else {
        setting[axis->factors[0]] = nearest_value(factor, ams_factor_sample(factor, random));
    }
}

/* A random setting would hardly ever land on a formula, so its factor is worked out. A factor can
 * be a source only of formulas found before its own, which is why these go backwards. */
static void follow_formulas(const Domain *domain, double *setting) {
    for (size_t i = domain->dependences.count; i-- > 0;) {
        const Dependence *dependence = &domain->dependences.items[i];
        bool is_formula =
            dependence->type == DEPENDENCE_LINEAR || dependence->type == DEPENDENCE_POWER;
        if (is_formula && !ams_dependence_holds(&domain->space, dependence, setting)) {
            setting[dependence->factor] =
                nearest_value(&domain->space.factors[dependence->factor],
                              ams_dependence_expected(dependence, setting));
        }
    }
}

void ams_domain_sample(const Domain *domain, Random *random, double *setting) {
    for (size_t a = 0; a < domain->axis_count; a++) {
        sample_axis(domain, &domain->axes[a], random, setting);
    }
    follow_formulas(domain, setting);
}

void ams_domain_nudge(const Domain *domain, double reach, Random *random, double *setting) {
    size_t moves = 1 + ams_random_below(random, 1 + domain->axis_count / 2);
    for (size_t move = 0; move < moves; move++) {
        const Axis *axis = &domain->axes[ams_random_below(random, domain->axis_count)];
        const Factor *factor = &domain->space.factors[axis->factors[0]];
        if (axis->combinations || factor->levels) {
            sample_axis(domain, axis, random, setting);
        } else {
            double step = fmax(reach * (factor->high - factor->low), factor->step);
            double *value = &setting[axis->factors[0]];
            *value = nearest_value(factor, *value + step * ams_random_normal(random));
        }
    }
    follow_formulas(domain, setting);
}

/* Simulated binary crossover, and polynomial mutation. */
static double blend(double mother, double father, Random *random) {
    double u = ams_random_uniform(random);
    double spread = pow(u <= 0.5 ? 2 * u : 0.5 / (1 - u), 1 / (CROSSOVER_INDEX + 1));
    return (father + mother + spread * (father - mother)) / 2;
}

static double mutation(const Factor *factor, Random *random) {
    double u = 2 * ams_random_uniform(random) - 1;
    double size = (1 - pow(fabs(u), 1 / (MUTATION_INDEX + 1))) * (factor->high - factor->low);
    return copysign(fmax(size, factor->step), u);
}

void ams_domain_breed(const Domain *domain, const double *mother, const double *father,
                      Random *random, double *child) {
    memcpy(child, mother, domain->space.count * sizeof *child);
    for (size_t a = 0; a < domain->axis_count; a++) {
        const Axis *axis = &domain->axes[a];
        size_t j = axis->factors[0];
        const Factor *factor = &domain->space.factors[j];
        bool crosses = ams_random_uniform(random) < 0.5;
        bool mutates = ams_random_below(random, ams_max_size(domain->axis_count, 2)) == 0;
        if (!axis->combinations && !factor->levels) {
            double value = crosses ? blend(mother[j], father[j], random) : mother[j];
            child[j] = nearest_value(factor, value + (mutates ? mutation(factor, random) : 0));
        } else if (mutates) {
            sample_axis(domain, axis, random, child);
        } else {
            for (size_t k = 0; crosses && k < axis->factor_count; k++) {
                child[axis->factors[k]] = father[axis->factors[k]];
            }
        }
    }
    follow_formulas(domain, child);
}

bool ams_domain_spans(const Domain *domain, const double *setting) {
    for (size_t a = 0; a < domain->axis_count; a++) {
        if (!allows_all(domain, &domain->axes[a], setting)) {
            return false;
        }
    }
    return true;
}

bool ams_domain_is_supported(const Domain *domain, const double *setting) {
    for (size_t i = 0; i < domain->dependences.count; i++) {
        if (!ams_dependence_holds(&domain->space, &domain->dependences.items[i], setting)) {
            return false;
        }
    }
    return true;
}
