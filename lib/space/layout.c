#include "space/layout.h"

#include "io/table/cell.h"
#include "io/table/units.h"
#include "space/sheet_parts.h"

#include <math.h>
#include <string.h>

static const char *cell_of(const SheetParts *layout, size_t line, size_t place) {
    size_t row = layout->in_rows ? line : place;
    size_t column = layout->in_rows ? place : line;
    double number = ams_table_number(layout->sheet, row, column);
    return isnan(number) ? ams_table_label(layout->arena, layout->sheet, row, column)
                         : ams_copy_text(layout->arena, ams_number_exact(number).text);
}

/* One factor, as the cells of a column. */
typedef struct {
    const char *name, *unit;
    const char **cells;
    size_t count;
} FactorCells;

/* Two numbers among the ends and the step make a range, and anything else a list. */
static void join_range(Arena *arena, const char *const *parts, FactorCells *factor) {
    Measure ends[PART_COUNT] = {0};
    for (SheetPart part = PART_MIN; part <= PART_STEP; part++) {
        bool has_unit = ams_cell_measure(parts[part], &ends[part]) && ends[part].unit[0];
        if (has_unit && (part == PART_MIN || strcmp(ends[part].unit, ends[PART_MIN].unit) == 0)) {
            factor->unit = ams_unit_symbol(ends[part].unit);
        } else {
            ends[part].number[0] = '\0';
        }
    }
    const char *low = *ends[PART_MIN].number ? ends[PART_MIN].number : parts[PART_MIN];
    const char *high = *ends[PART_MAX].number ? ends[PART_MAX].number : parts[PART_MAX];
    const char *step = *ends[PART_STEP].number ? ends[PART_STEP].number : parts[PART_STEP];
    int numbers = ams_is_numeral(low) + ams_is_numeral(high) + ams_is_numeral(step);
    if (numbers >= 2 && strcmp(low, high) != 0 && factor->count == 2) {
        bool has_step = !ams_cell_is_missing(step);
        factor->cells[0] = ams_format(arena, "%s..%s%s%s", low, high, has_step ? " step " : "",
                                      has_step ? step : "");
        factor->count = 1;
    }
}

static FactorCells gather(const SheetParts *layout, size_t line) {
    Arena *arena = layout->arena;
    const char *parts[PART_COUNT] = {"", "", "", "", "", "", "", ""};
    FactorCells factor = {layout->in_rows ? cell_of(layout, line, layout->names)
                                          : layout->sheet->columns[line].name,
                          layout->in_rows ? NULL : layout->sheet->columns[line].unit,
                          AMS_NEW(arena, layout->count, const char *), 0};
    for (size_t place = 0; factor.cells && place < layout->count; place++) {
        SheetPart part = layout->parts[place];
        const char *cell = parts[part] = cell_of(layout, line, place);
        if (*cell && (part == PART_MIN || part == PART_MAX || part == PART_LEVEL)) {
            factor.cells[factor.count++] = cell;
            factor.unit = layout->in_rows ? layout->sheet->columns[place].unit : factor.unit;
        }
    }
    factor.unit = ams_cell_is_missing(parts[PART_UNIT]) ? factor.unit : parts[PART_UNIT];
    join_range(arena, parts, &factor);
    if (factor.count == 1 && (strchr(*factor.cells, ';') || strstr(*factor.cells, ", "))) {
        const char *list = *factor.cells;
        factor.count = ams_split(arena, list, strchr(list, ';') ? ';' : ',', &factor.cells);
    }
    return factor;
}

/* Reads the cells afresh, since units and decimal marks are settled within a column. */
static void fill(Arena *arena, const FactorCells *factors, size_t count, ams_table *table) {
    ColumnStyle *styles = AMS_NEW(arena, count, ColumnStyle);
    size_t rows = 0;
    for (size_t j = 0; styles && j < count; j++) {
        MarkVotes votes = {0};
        for (size_t i = 0; i < factors[j].count; i++) {
            ams_marks_vote(&votes, factors[j].cells[i]);
        }
        styles[j] = ams_column_style(
            factors[j].cells, factors[j].count,
            (Notation){.mark = votes.commas > 0 ? ',' : '.', .points_always = true});
        rows = ams_max_size(rows, factors[j].count);
        ams_table_add_raw_column(table, factors[j].name);
        if (ams_table_status(table) == AMS_OK) {
            table->columns[j].unit = *styles[j].unit ? styles[j].unit : factors[j].unit;
        }
    }
    for (size_t i = 0; i < rows; i++) {
        for (size_t j = 0; j < count; j++) {
            ams_cell_put(table, &styles[j], i < factors[j].count ? factors[j].cells[i] : "");
        }
    }
}

ams_status ams_sheet_arrange(Job *job, const ams_table **sheet) {
    const ams_table *given = *sheet;
    if (!given || given->column_count < 2 || given->rows == 0 ||
        ams_max_size(given->rows, given->column_count) > AMS_LARGEST_ARRANGED) {
        return AMS_OK;
    }
    SheetParts layout;
    AMS_TRY(ams_sheet_parts_find(job, given, &layout));
    if (layout.count == 0) {
        return AMS_OK;
    }
    size_t lines = layout.in_rows ? layout.sheet->rows : given->column_count;
    FactorCells *factors = AMS_NEW(&job->scratch, lines, FactorCells);
    ams_table *table = AMS_NEW(&job->scratch, 1, ams_table);
    AMS_TRY(ams_arena_status(&job->scratch));
    size_t count = 0;
    for (size_t line = 0; line < lines; line++) {
        factors[count] = gather(&layout, line);
        /* A row of coded levels has no name. */
        count += layout.in_rows ? *factors[count].name != '\0' : line != layout.names;
    }
    *table = (ams_table){.source = given->source, .warnings = given->warnings};
    fill(&job->scratch, factors, count, table);
    ams_arena_adopt(&job->scratch, &table->arena);
    *sheet = table;
    return ams_arena_status(&job->scratch);
}
