/* A result as one page of HTML. */
#ifndef AMS_REPORT_HTML_H
#define AMS_REPORT_HTML_H

#include "report/charts/chart.h"

/* html_table.c: a table under its title, arranged to fit the page. */
void ams_html_table(Text *out, const ResultTable *entry);

/* html_prose.c: findings under their topics, the warnings, and how the result was made. */
void ams_html_paragraphs(Text *out, Rows findings);
void ams_html_warnings(Text *out, const ams_result *result);
void ams_html_method(Text *out, const ams_result *result);

/* html_page.c */
void ams_html_page(Text *out, const ams_result *result, const Drawings *drawings);

#endif
