#include "contents.h"

#include "text.h"
#include "values.h"

#include <ctype.h>
#include <math.h>

static mxArray *add_field(mxArray *parent, const char *name, mxArray *value) {
    mxSetFieldByNumber(parent, 0, mxAddField(parent, name), value);
    return value;
}

static mxArray *add_cells(mxArray *parent, const char *name, size_t count) {
    return add_field(parent, name, mxCreateCellMatrix(1, (mwSize)count));
}

static void set_text(mxArray *cells, size_t index, const char *text) {
    mxSetCell(cells, (mwIndex)index, text_to_host(text));
}

/* A specimen named 007 would no longer match its file if it became the number 7. */
static bool has_padded_id(const ams_table *table, size_t column) {
    for (size_t row = 0; row < ams_table_row_count(table); row++) {
        const char *text = ams_table_text(table, row, column);
        if (text && text[0] == '0' && isdigit((unsigned char)text[1])) {
            return true;
        }
    }
    return false;
}

static mxArray *column_contents(const ams_table *table, size_t column) {
    size_t rows = ams_table_row_count(table);
    if (ams_table_is_numeric(table, column) && !has_padded_id(table, column)) {
        return numbers_to_host(ams_table_numbers(table, column), rows);
    }
    mxArray *cells = mxCreateCellMatrix((mwSize)rows, 1);
    for (size_t row = 0; row < rows; row++) {
        const char *text = ams_table_text(table, row, column);
        double number = ams_table_number(table, row, column);
        mxSetCell(cells, (mwIndex)row,
                  text || isnan(number) ? text_to_host(text) : mxCreateDoubleScalar(number));
    }
    return cells;
}

mxArray *table_contents(const ams_table *table) {
    size_t count = ams_table_column_count(table);
    mxArray *contents = mxCreateStructMatrix(1, 1, 0, NULL);
    mxArray *names = add_cells(contents, "names", count);
    mxArray *columns = add_cells(contents, "columns", count);
    for (size_t i = 0; i < count; i++) {
        set_text(names, i, ams_table_column_name(table, i));
        mxSetCell(columns, (mwIndex)i, column_contents(table, i));
    }
    return contents;
}

static void add_warnings(mxArray *contents, const ams_result *result) {
    size_t count = ams_result_warning_count(result);
    mxArray *codes = add_cells(contents, "codes", count);
    mxArray *messages = add_cells(contents, "messages", count);
    for (size_t i = 0; i < count; i++) {
        set_text(codes, i, ams_result_warning_code(result, i));
        set_text(messages, i, ams_result_warning_message(result, i));
    }
}

mxArray *result_contents(const ams_result *result) {
    size_t count = ams_result_table_count(result);
    mxArray *contents = mxCreateStructMatrix(1, 1, 0, NULL);
    mxArray *names = add_cells(contents, "names", count);
    mxArray *tables = add_cells(contents, "tables", count);
    for (size_t i = 0; i < count; i++) {
        const char *name = ams_result_table_name(result, i);
        set_text(names, i, name);
        mxSetCell(tables, (mwIndex)i, table_contents(ams_result_table(result, name)));
    }
    add_warnings(contents, result);
    return contents;
}

static mxArray *level_names(const ams_model *model, size_t factor) {
    size_t count = ams_model_level_count(model, factor);
    mxArray *names = mxCreateCellMatrix(1, (mwSize)count);
    for (size_t level = 0; level < count; level++) {
        set_text(names, level, ams_model_level_name(model, factor, level));
    }
    return names;
}

mxArray *model_contents(const ams_model *model) {
    mxArray *contents = mxCreateStructMatrix(1, 1, 0, NULL);
    add_field(contents, "kind", text_to_host(ams_model_kind(model)));
    mxArray *factors = add_cells(contents, "factors", ams_model_factor_count(model));
    mxArray *levels = add_cells(contents, "levels", ams_model_factor_count(model));
    for (size_t i = 0; i < ams_model_factor_count(model); i++) {
        set_text(factors, i, ams_model_factor_name(model, i));
        mxSetCell(levels, (mwIndex)i, level_names(model, i));
    }
    mxArray *targets = add_cells(contents, "targets", ams_model_target_count(model));
    for (size_t i = 0; i < ams_model_target_count(model); i++) {
        set_text(targets, i, ams_model_target_name(model, i));
    }
    return contents;
}
