/* McLean and Anderson's design for a mixture with limits: the corners of the allowed blends, the
 * middles of their edges, and the centroid. The corners are found by cutting the simplex with one
 * limit after another (the double description method). */
#include "design/mixture/blends.h"

#include "linear/basis.h"
#include "space/constraints/linear.h"
#include "tensor/linalg.h"

#include <math.h>

enum { MOST_FACES = 64, MOST_VERTICES = 2000 };

static const double ON_FACE = 1e-9;

static const OptionSpec OPTIONS[] = {
    {"degree", OPTION_INTEGER, "2",
     "1 takes the corners; 2 also the middle of each edge, for a quadratic", .low = 1, .high = 2},
    {0},
};

typedef struct {
    double *shares;
    uint64_t faces; /* a bit for each that it lies on */
    double excess;  /* over the limit in hand */
} BlendVertex;

typedef struct {
    Job *job;
    size_t parts, faces;
    BlendVertex *vertices;
    size_t count;
} Polytope;

static ams_status refuse_size(Job *job) {
    return AMS_FAIL(job, AMS_ERROR_DATA,
                    "these parts and limits make too many corners to list; use the kind d_optimal, "
                    "which picks among them");
}

static ams_status add_vertex(Polytope *polytope, BlendVertex vertex) {
    Arena *scratch = &polytope->job->scratch;
    if (polytope->count == MOST_VERTICES) {
        return refuse_size(polytope->job);
    }
    polytope->vertices = AMS_GROW(scratch, polytope->vertices, polytope->count, BlendVertex);
    AMS_TRY(ams_arena_status(scratch));
    polytope->vertices[polytope->count++] = vertex;
    return AMS_OK;
}

/* Two vertices share an edge if no third lies on all the faces that both do. */
static bool share_edge(const Polytope *polytope, size_t a, size_t b) {
    uint64_t common = polytope->vertices[a].faces & polytope->vertices[b].faces;
    size_t count = 0;
    for (uint64_t rest = common; rest; rest &= rest - 1) {
        count++;
    }
    bool is_edge = count + 2 >= polytope->parts;
    for (size_t v = 0; is_edge && v < polytope->count; v++) {
        is_edge = v == a || v == b || (polytope->vertices[v].faces & common) != common;
    }
    return is_edge;
}

/* NULL if the arena fails. */
static double *between(const Polytope *polytope, const BlendVertex *a, const BlendVertex *b,
                       double share) {
    double *point = AMS_NEW(&polytope->job->scratch, polytope->parts, double);
    for (size_t k = 0; point && k < polytope->parts; k++) {
        point[k] = a->shares[k] + share * (b->shares[k] - a->shares[k]);
    }
    return point;
}

/* Keeps the blends with sign * (weights . shares - limit) <= 0. */
static ams_status cut(Polytope *polytope, const double *weights, double limit, double sign) {
    double size = ams_vector_length(weights, polytope->parts);
    bool cuts = false;
    for (BlendVertex *v = polytope->vertices; v < polytope->vertices + polytope->count; v++) {
        v->excess = sign * (ams_inner_product(weights, v->shares, polytope->parts) - limit) / size;
        cuts = cuts || v->excess > ON_FACE;
    }
    if (!cuts || polytope->faces == MOST_FACES) {
        return cuts ? refuse_size(polytope->job) : AMS_OK;
    }
    uint64_t face = (uint64_t)1 << polytope->faces;
    Polytope kept = {polytope->job, polytope->parts, .faces = polytope->faces + 1};
    for (size_t a = 0; a < polytope->count; a++) {
        BlendVertex in = polytope->vertices[a];
        AMS_TRY(ams_job_poll(polytope->job));
        in.faces |= fabs(in.excess) <= ON_FACE ? face : 0;
        AMS_TRY(in.excess <= ON_FACE ? add_vertex(&kept, in) : AMS_OK);
        for (size_t b = 0; in.excess < -ON_FACE && b < polytope->count; b++) {
            const BlendVertex *out = &polytope->vertices[b];
            if (out->excess > ON_FACE && share_edge(polytope, a, b)) {
                double *point = between(polytope, &in, out, in.excess / (in.excess - out->excess));
                AMS_TRY(add_vertex(&kept, (BlendVertex){point, (in.faces & out->faces) | face, 0}));
            }
        }
    }
    *polytope = kept;
    return AMS_OK;
}

static ams_status start_simplex(const Blends *blends, Polytope *polytope) {
    Job *job = blends->plan->job;
    size_t parts = blends->parts;
    *polytope = (Polytope){job, parts, .faces = parts};
    if (parts >= MOST_FACES) {
        return refuse_size(job);
    }
    for (size_t k = 0; k < parts; k++) {
        BlendVertex pure = {AMS_NEW(&job->scratch, parts, double),
                            .faces = (((uint64_t)1 << parts) - 1) ^ (uint64_t)1 << k};
        AMS_TRY(add_vertex(polytope, pure));
        pure.shares[k] = 1;
    }
    return AMS_OK;
}

/* A rule that a process factor enters is no face of the blends; it can only exclude runs. */
static ams_status cut_by_rule(const Blends *blends, const LinearRule *rule, double *weights,
                              Polytope *polytope) {
    const Plan *plan = blends->plan;
    double limit = rule->limit;
    size_t k = 0;
    for (size_t j = 0; j < plan->space.count; j++) {
        const Factor *factor = &plan->space.factors[j];
        limit -= rule->weights[j] * factor->low;
        if (ams_selection_has(&plan->mixture.parts, j)) {
            weights[k++] = rule->weights[j] * blends->free;
        } else if (rule->weights[j] != 0 && factor->high > factor->low) {
            return AMS_OK;
        }
    }
    if (ams_vector_length(weights, blends->parts) == 0) {
        return AMS_OK;
    }
    AMS_TRY(cut(polytope, weights, limit, 1));
    return rule->is_equality ? cut(polytope, weights, limit, -1) : AMS_OK;
}

static ams_status find_vertices(const Blends *blends, Polytope *polytope) {
    const Plan *plan = blends->plan;
    Arena *scratch = &plan->job->scratch;
    double *weights = AMS_NEW(scratch, blends->parts, double);
    LinearRules rules;
    AMS_TRY(ams_constraints_linear(scratch, &plan->constraints, plan->space.count, &rules));
    AMS_TRY(start_simplex(blends, polytope));
    for (size_t k = 0; k < blends->parts; k++) {
        const Factor *part = ams_blends_part(blends, k);
        weights[k] = blends->free;
        AMS_TRY(cut(polytope, weights, part->high - part->low, 1));
        weights[k] = 0;
    }
    for (size_t i = 0; i < rules.count; i++) {
        AMS_TRY(cut_by_rule(blends, &rules.items[i], weights, polytope));
    }
    return AMS_OK;
}

static ams_status add_edges(const Polytope *polytope, Blends *blends) {
    for (size_t a = 0; a < polytope->count; a++) {
        for (size_t b = a + 1; b < polytope->count; b++) {
            if (share_edge(polytope, a, b)) {
                double *middle =
                    between(polytope, &polytope->vertices[a], &polytope->vertices[b], 0.5);
                AMS_TRY(middle ? ams_blends_add(blends, middle) : AMS_ERROR_MEMORY);
            }
        }
    }
    return AMS_OK;
}

static ams_status make(Plan *plan) {
    Blends blends;
    Polytope polytope;
    AMS_TRY(ams_blends_begin(plan, "extreme_vertices", false, &blends));
    AMS_TRY(find_vertices(&blends, &polytope));
    for (size_t v = 0; v < polytope.count; v++) {
        AMS_TRY(ams_blends_add(&blends, polytope.vertices[v].shares));
    }
    blends.vertices = blends.count;
    AMS_TRY(ams_config_size(plan->config, "degree") > 1 ? add_edges(&polytope, &blends) : AMS_OK);
    plan->description =
        ams_format(&plan->job->scratch, "extreme vertices design, %zu corners", blends.vertices);
    return ams_blends_finish(&blends, 1);
}

const DesignKind ams_extreme_vertices_design = {
    {"extreme_vertices", "For a mixture with limits: the corners and edges of the allowed blends",
     AMS_OPTION_TABLES(OPTIONS, ams_blend_options, ams_level_options)},
    .make = make,
};
