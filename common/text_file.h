/* Text as editors and spreadsheets save it. */
#pragma once

#include "common/file.h"
#include "common/json.h"

#define TEXT_FILE_LIMIT (32 * MEBIBYTE)

/* The text of a file within the limit, for the caller to free. A byte-order mark is dropped, UTF-16
 * becomes UTF-8, and every line ends with one '\n'. A file with NUL bytes is refused. */
char *text_file_read(const char *path, struct error *error);

/* The same text as JSON, for the caller to release. A repeated key is refused. */
json_t *text_file_read_json(const char *path, struct error *error);
