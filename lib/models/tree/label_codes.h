/* Target statistics (Prokhorenkova et al. 2018, section 3.2): a category becomes a number, the mean
 * target of its label, shrunk towards the overall mean of 0. */
#ifndef AMS_MODELS_TREE_LABEL_CODES_H
#define AMS_MODELS_TREE_LABEL_CODES_H

#include "models/learner.h"

typedef struct {
    const Shape *given;
    size_t one_hot; /* a category of up to this many labels stays as it is */
    Shape coded;    /* in which the others are numbers */
    double *codes;  /* in the order of ams_indicators() */
} LabelCodes;

ams_status ams_label_codes_fit(Job *job, const Shape *shape, const Samples *samples, size_t one_hot,
                               Arena *arena, LabelCodes *codes);

/* Coded copies of new rows; NULL if the arena fails. */
double *ams_label_codes_apply(Arena *arena, const LabelCodes *codes, const double *x, size_t rows);

/* Fills `x` with the training rows in this order, each coded from the rows before it alone, so that
 * no row's inputs give its own target away. */
ams_status ams_label_codes_in_order(Job *job, const LabelCodes *codes, const Samples *samples,
                                    const size_t *order, double *x);

void ams_label_codes_archive(Archive archive, const Shape *shape, LabelCodes *codes);

#endif
