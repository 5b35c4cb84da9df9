#include "io/read.h"

#include "io/cell.h"
#include "io/file.h"

#include <csv.h>
#include <iconv.h>
#include <string.h>

static const size_t MOST_BYTES = (size_t)1 << 30;

static const OptionSpec OPTIONS[] = {
    {"encoding", OPTION_TEXT, "UTF-8", .help = "The file's encoding, such as windows-1252"},
    {0},
};

const Action ams_read_action = {"read", "Reads the table in a file", AMS_OPTION_TABLES(OPTIONS),
                                NULL};

typedef struct {
    Job *job;
    ams_table *table;
    bool past_header;
    size_t fields; /* so far in this record */
    size_t ragged_row;
} Reader;

static ams_status decode(Job *job, const char *path, const char *encoding, Text *text) {
    size_t room = 3 * text->length;
    char *decoded = AMS_NEW(&job->scratch, room + 1, char);
    AMS_TRY(ams_arena_status(&job->scratch));
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        return AMS_FAIL(job, AMS_ERROR_OPTION, "option 'encoding': '%s' is not known", encoding);
    }
    char *out = decoded;
    size_t outcome = iconv(converter, &text->data, &text->length, &out, &room);
    iconv_close(converter);
    if (outcome == (size_t)-1) {
        return AMS_FAIL(job, AMS_ERROR_DATA, "%s is not %s text; set option 'encoding'", path,
                        encoding);
    }
    text->data = decoded + (strncmp(decoded, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
    text->length = (size_t)(out - text->data);
    return AMS_OK;
}

static void take_field(void *field, size_t length, void *data) {
    Reader *reader = data;
    Arena *scratch = &reader->job->scratch;
    if (!reader->past_header) {
        ams_table_add_raw_column(reader->table, ams_copy_trimmed(scratch, field, length));
    } else if (reader->fields < reader->table->column_count) {
        ams_cell_put(scratch, reader->table, field, length);
    } else if (!reader->ragged_row) {
        reader->ragged_row = reader->table->rows;
    }
    reader->fields++;
}

static void end_record(int terminator, void *data) {
    (void)terminator;
    Reader *reader = data;
    for (; reader->past_header && reader->fields < reader->table->column_count; reader->fields++) {
        ams_table_put_text(reader->table, NULL);
    }
    reader->past_header = true;
    reader->fields = 0;
}

static ams_status read_table(Job *job, const char *path, const ams_options *options,
                             ams_table *table) {
    Config config;
    Text text;
    AMS_TRY(ams_config_resolve(job, &ams_read_action, NULL, options, &config));
    AMS_TRY(ams_file_read(job, path, MOST_BYTES, &text));
    AMS_TRY(decode(job, path, ams_config_text(&config, "encoding"), &text));
    table->source = ams_copy_text(&table->arena, path);

    Reader reader = {.job = job, .table = table};
    struct csv_parser parser;
    csv_init(&parser, CSV_APPEND_NULL);
    size_t parsed = csv_parse(&parser, text.data, text.length, take_field, end_record, &reader);
    csv_fini(&parser, take_field, end_record, &reader);
    csv_free(&parser);
    if (reader.ragged_row) {
        return AMS_FAIL(job, AMS_ERROR_DATA, "%s: row %zu has more cells than the header", path,
                        reader.ragged_row);
    }
    return parsed == text.length ? AMS_OK : AMS_ERROR_MEMORY;
}

ams_status ams_table_read(ams_context *ctx, const char *path, const ams_options *options,
                          ams_table **table) {
    ams_clear_output(table);
    Job job;
    AMS_TRY(AMS_BEGIN(&job, ctx, path, table));
    ams_table *made = ams_table_create();
    return ams_table_deliver(&job, made ? read_table(&job, path, options, made) : AMS_ERROR_MEMORY,
                             made, table);
}
