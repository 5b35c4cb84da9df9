#include "design/umap.h"

#include "base/parallel.h"
#include "linear/basis.h"
#include "space/scale.h"
#include "stats/moments.h"
#include "tensor/linalg.h"

#include <math.h>

enum {
    DIMENSIONS = AMS_UMAP_DIMENSIONS,
    NEIGHBOURS = 15, /* a point counts as its own first */
    BISECTIONS = 48,
    POWER_STEPS = 150,
    EPOCHS = 200,
    NEGATIVE_SAMPLES = 5
};

/* Points d apart on the map have the likeness 1 / (1 + A d^2B). These are the least-squares fit to
 * a likeness of 1 up to the least distance, and exp(0.5 - d) beyond. */
static const double CURVE_A = 0.583, CURVE_B = 1.334;
static const double LARGEST_MOVE = 4;
static const double START_SPAN = 10;

typedef struct {
    size_t from, to;
    double weight; /* at first, the distance */
} Edge;

typedef struct {
    const Space *space;
    double *positions;
    size_t count;
    size_t degree; /* neighbours of each point, besides itself */
    uint64_t seed;
    Edge *edges; /* `degree` from each point; then the reverses of those that had none */
    size_t edge_count;
} Graph;

static double distance_between(const Graph *graph, size_t a, size_t b) {
    size_t width = graph->space->count;
    double squared = 0;
    for (size_t j = 0; j < width; j++) {
        double gap = graph->positions[a * width + j] - graph->positions[b * width + j];
        squared += graph->space->factors[j].type == FACTOR_CATEGORY ? gap != 0 : gap * gap;
    }
    return sqrt(squared);
}

/* Turns a point's rising distances into weights exp(-(d - nearest) / width), with the width at
 * which they add up to log2 of the number of neighbours. */
static void weigh(Edge *edges, size_t degree) {
    double nearest = edges[0].weight;
    double low = 1e-3 * edges[degree - 1].weight + 1e-12;
    double high = 1e6 * low;
    for (int step = 0; step < BISECTIONS; step++) {
        double width = sqrt(low * high);
        double sum = 0;
        for (size_t k = 0; k < degree; k++) {
            sum += exp((nearest - edges[k].weight) / width);
        }
        *(sum > log2((double)degree + 1) ? &high : &low) = width;
    }
    for (size_t k = 0; k < degree; k++) {
        edges[k].weight = exp((nearest - edges[k].weight) / high);
    }
}

/* On a grid most distances tie. A trace of noise breaks the ties fairly, where the order of the
 * list would favour its first factors' first levels. */
static ams_status link_point(Job *job, size_t point, void *shared) {
    const Graph *graph = shared;
    Edge *edges = graph->edges + point * graph->degree;
    Random random = ams_random_stream(graph->seed, point);
    size_t found = 0;
    for (size_t other = 0; other < graph->count; other++) {
        double distance =
            distance_between(graph, point, other) + 1e-9 * ams_random_uniform(&random);
        if (other == point || (found == graph->degree && distance >= edges[found - 1].weight)) {
            continue;
        }
        size_t place = found < graph->degree ? found++ : found - 1;
        for (; place > 0 && edges[place - 1].weight > distance; place--) {
            edges[place] = edges[place - 1];
        }
        edges[place] = (Edge){point, other, distance};
    }
    weigh(edges, graph->degree);
    return ams_job_poll(job);
}

/* The fuzzy union: two points are linked, both ways, if either links to the other. */
static void make_symmetric(Graph *graph) {
    size_t directed = graph->count * graph->degree;
    graph->edge_count = directed;
    for (Edge *edge = graph->edges; edge < graph->edges + directed; edge++) {
        Edge *back = graph->edges + edge->to * graph->degree;
        const Edge *end = back + graph->degree;
        while (back < end && back->to != edge->from) {
            back++;
        }
        if (back == end) {
            graph->edges[graph->edge_count++] = (Edge){edge->to, edge->from, edge->weight};
        } else if (edge->from < edge->to) {
            edge->weight += back->weight - edge->weight * back->weight;
            back->weight = edge->weight;
        }
    }
}

static void orthonormalise(double *vectors, size_t count) {
    for (double *vector = vectors; vector <= vectors + DIMENSIONS * count; vector += count) {
        for (const double *earlier = vectors; earlier < vector; earlier += count) {
            double overlap = ams_inner_product(vector, earlier, count);
            for (size_t i = 0; i < count; i++) {
                vector[i] -= overlap * earlier[i];
            }
        }
        double length = ams_vector_length(vector, count);
        for (size_t i = 0; i < count; i++) {
            vector[i] = length > 1e-12 ? vector[i] / length : 0;
        }
    }
}

/* Multiplies by the identity plus the normalised weights. */
static void diffuse(const Graph *graph, const double *root_degrees, double *vector,
                    double *before) {
    for (size_t i = 0; i < graph->count; i++) {
        before[i] = vector[i] / root_degrees[i];
    }
    for (const Edge *edge = graph->edges; edge < graph->edges + graph->edge_count; edge++) {
        vector[edge->from] += edge->weight * before[edge->to] / root_degrees[edge->from];
    }
}

/* The smoothest eigenvectors of the graph's Laplacian, by orthogonal iteration, after the trivial
 * one. Stopping early leaves some shape within each island of a graph that is not connected. */
static ams_status start_spectrally(Job *job, const Graph *graph, Random *random, double *map) {
    size_t count = graph->count;
    double *vectors = AMS_NEW(&job->scratch, (DIMENSIONS + 1) * count, double);
    double *root_degrees = AMS_NEW(&job->scratch, count, double);
    double *spare = AMS_NEW(&job->scratch, count, double);
    AMS_TRY(ams_arena_status(&job->scratch));
    for (size_t e = 0; e < graph->edge_count; e++) {
        root_degrees[graph->edges[e].from] += graph->edges[e].weight;
    }
    for (size_t i = 0; i < (DIMENSIONS + 1) * count; i++) {
        vectors[i] =
            i < count ? (root_degrees[i] = sqrt(root_degrees[i])) : ams_random_normal(random);
    }
    for (int step = 0; step < POWER_STEPS; step++) {
        for (size_t d = 1; d <= DIMENSIONS; d++) {
            diffuse(graph, root_degrees, vectors + d * count, spare);
        }
        orthonormalise(vectors, count);
    }
    for (size_t d = 0; d < DIMENSIONS; d++) {
        const double *vector = vectors + (d + 1) * count;
        Moments span = ams_moments_of(vector, count, 1);
        for (size_t i = 0; i < count; i++) {
            map[i * DIMENSIONS + d] = START_SPAN * vector[i] / (span.high - span.low + 1e-12) +
                                      1e-4 * ams_random_normal(random);
        }
    }
    return AMS_OK;
}

/* One step down the cross-entropy: a neighbour and the point draw together, and any other pushes
 * the point away. */
static void nudge(double *point, double *other, bool is_neighbour, double rate) {
    double squared = 0;
    for (size_t d = 0; d < DIMENSIONS; d++) {
        squared += ams_square(point[d] - other[d]);
    }
    if (squared < 1e-30) {
        return;
    }
    double power = CURVE_A * powf((float)squared, (float)CURVE_B);
    double push =
        2 * CURVE_B / (1 + power) * (is_neighbour ? -power / squared : 1 / (1e-3 + squared));
    for (size_t d = 0; d < DIMENSIONS; d++) {
        double move = push * (point[d] - other[d]);
        move = rate * (fabs(move) > LARGEST_MOVE ? copysign(LARGEST_MOVE, move) : move);
        point[d] += move;
        other[d] -= is_neighbour ? move : 0;
    }
}

/* An edge is used in a share of the epochs equal to its weight. */
static ams_status lay_out(Job *job, const Graph *graph, Random *random, double *map) {
    for (int epoch = 0; epoch < EPOCHS; epoch++) {
        double rate = 1 - (double)epoch / EPOCHS;
        for (const Edge *edge = graph->edges; edge < graph->edges + graph->edge_count; edge++) {
            if ((int)((epoch + 1) * edge->weight) == (int)(epoch * edge->weight)) {
                continue;
            }
            double *point = map + edge->from * DIMENSIONS;
            nudge(point, map + edge->to * DIMENSIONS, true, rate);
            for (int sample = 0; sample < NEGATIVE_SAMPLES; sample++) {
                nudge(point, map + ams_random_below(random, graph->count) * DIMENSIONS, false,
                      rate);
            }
        }
        AMS_TRY(ams_job_progress(job, (epoch + 1.0) / EPOCHS));
    }
    return AMS_OK;
}

ams_status ams_umap(Job *job, const Space *space, const double *settings, size_t count,
                    uint64_t seed, double **coordinates) {
    Graph graph = {space, AMS_NEW(&job->scratch, count * space->count, double), count,
                   ams_min_size(NEIGHBOURS, count) - 1, .seed = seed};
    graph.edges = AMS_NEW(&job->scratch, 2 * count * graph.degree, Edge);
    *coordinates = AMS_NEW(&job->scratch, count * DIMENSIONS, double);
    if (count < 2 || job->scratch.failed) {
        return ams_arena_status(&job->scratch);
    }
    for (size_t i = 0; i < count * space->count; i++) {
        const Factor *factor = &space->factors[i % space->count];
        graph.positions[i] = factor->type == FACTOR_CATEGORY
                                 ? settings[i]
                                 : ams_factor_position(factor, settings[i]);
    }
    ams_job_stage(job, "finding neighbours");
    AMS_TRY(ams_parallel(job, count, link_point, &graph));
    make_symmetric(&graph);
    Random random = ams_random_stream(seed, count);
    ams_job_stage(job, "mapping the space");
    AMS_TRY(start_spectrally(job, &graph, &random, *coordinates));
    return lay_out(job, &graph, &random, *coordinates);
}
