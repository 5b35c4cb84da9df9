#include "io/load.h"

#include "io/delimited.h"
#include "io/file.h"
#include "io/xlsx.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

const OptionSpec ams_file_options[] = {
    {"encoding", OPTION_TEXT, "UTF-8",
     .help = "The file's encoding, such as windows-1252 or UTF-16"},
    {"separator", OPTION_CHOICE, "auto", "What stands between the cells of a line",
     .choices = "auto tab semicolon pipe comma space"},
    {"decimal", OPTION_CHOICE, "auto", "The decimal mark of the file's numbers",
     .choices = "auto point comma"},
    {"sheet", OPTION_TEXT, .help = "The sheet of a workbook, by name or by position from 1"},
    {0},
};

/* In the order of the choices of `separator`. */
static const char SEPARATORS[] = {0, '\t', ';', '|', ',', ' '};

static ams_status refuse_encoding(Job *job, const char *path, const char *encoding,
                                  const char *text, const char *fault) {
    size_t line = 1;
    for (; text < fault; text++) {
        line += *text == '\n' || (*text == '\r' && text[1] != '\n');
    }
    return AMS_FAIL(job, AMS_ERROR_DATA,
                    "%s, line %zu: this is not %s text; give the file's encoding in option "
                    "'encoding', such as windows-1252 (western Europe), windows-1250 (central "
                    "Europe) or UTF-16 (a spreadsheet's \"Unicode text\")",
                    path, line, encoding);
}

static ams_status decode(Job *job, const char *path, const char *encoding, Text *text) {
    size_t room = 3 * text->length;
    char *decoded = AMS_NEW(&job->scratch, room + 1, char);
    AMS_TRY(ams_arena_status(&job->scratch));
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        return errno == ENOMEM ? AMS_ERROR_MEMORY
                               : AMS_FAIL(job, AMS_ERROR_OPTION,
                                          "option 'encoding': '%s' is not known", encoding);
    }
    char *end = decoded;
    size_t outcome = iconv(converter, &text->data, &text->length, &end, &room);
    iconv_close(converter);
    if (outcome == (size_t)-1) {
        return refuse_encoding(job, path, encoding, decoded, end);
    }
    if (end > decoded + 1 && (!decoded[0] || !decoded[1])) { /* valid, but UTF-16 or binary */
        return refuse_encoding(job, path, encoding, decoded, decoded);
    }
    text->data = decoded + (strncmp(decoded, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
    text->length = (size_t)(end - text->data);
    return AMS_OK;
}

static bool starts_with(const Text *bytes, const char *signature) {
    return strncmp(bytes->data, signature, strlen(signature)) == 0;
}

ams_status ams_grids_load(Job *job, const char *path, const Config *config, bool every_sheet,
                          Warnings *warnings, Grids *grids) {
    Text bytes;
    const char *sheet = ams_config_text(config, "sheet");
    *grids = (Grids){0};
    AMS_TRY(ams_file_read(job, path, AMS_MOST_FILE_BYTES, &bytes));
    if (starts_with(&bytes, "PK\x03\x04")) {
        return ams_xlsx_read(job, path, &bytes, (SheetChoice){sheet, every_sheet}, warnings, grids);
    }
    if (starts_with(&bytes, "\xD0\xCF\x11\xE0")) {
        return AMS_FAIL(job, AMS_ERROR_DATA,
                        "%s is an old (xls) or password-protected workbook; save it as xlsx or CSV",
                        path);
    }
    if (sheet && !every_sheet) {
        return AMS_FAIL(job, AMS_ERROR_OPTION,
                        "option 'sheet' is for xlsx workbooks, and %s is text", path);
    }
    AMS_TRY(decode(job, path, ams_config_text(config, "encoding"), &bytes));
    *grids = (Grids){AMS_COPY(&job->scratch, &(Grid){.source = path}, 1, Grid), 1};
    AMS_TRY(ams_arena_status(&job->scratch));
    return ams_delimited_read(job, &bytes, SEPARATORS[ams_config_size(config, "separator")],
                              grids->items);
}
