/* The units that laboratory files name. */
#ifndef AMS_IO_UNITS_H
#define AMS_IO_UNITS_H

typedef enum {
    QUANTITY_UNKNOWN,
    QUANTITY_FORCE,  /* N */
    QUANTITY_LENGTH, /* mm */
    QUANTITY_AREA,   /* mm² */
    QUANTITY_STRESS, /* MPa */
    QUANTITY_STRAIN, /* a ratio */
    QUANTITY_TIME,   /* s */
    QUANTITY_OTHER   /* known as a unit, but never converted */
} Quantity;

typedef struct {
    Quantity quantity;
    double scale; /* to the unit named above */
} Unit;

/* Brackets and spaces are ignored, and letter case unless it matters, as in mN and MN. */
Unit ams_unit_find(const char *text);

#endif
