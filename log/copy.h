/* Copies a log piece by piece, while it is being written.
 *
 * The copy says how far it has got, and the original answers with what comes next: first its
 * records, then charts and policies, then steps. A piece is a small SQLite file. It is added in one
 * transaction, so the copy is a sound log at every moment, and is itself all the state there is. */
#pragma once

#include "common/field.h"
#include "log/log.h"

#define COPY_RECORD_TABLES 8
#define COPY_MAX_SIZE 8192

struct copy_cursor {
    int size;       /* of the piece that is wanted: so many steps, or rows of each table */
    bool sets_only; /* no events, orders, files or steps */
    int records[COPY_RECORD_TABLES]; /* the last key in each */
    int files;                       /* that are whole */
    int file_bytes;                  /* of the next */
    int run;                         /* of the last step, or 0 */
    int step;
};

extern const struct field copy_cursor_fields[];

struct copy_outlook {
    bool more;
    double steps_left;
};

/* Fills in all but the first two members. */
bool copy_find_cursor(struct log *copy, struct copy_cursor *cursor, struct error *error);

/* The piece, for the caller to free. */
void *copy_cut_piece(struct log *original, const struct copy_cursor *cursor, size_t *size,
                     struct error *error);

/* Commits. Refuses, as bad input, a piece of any log but the one that the copy was made from. */
bool copy_add_piece(struct log *copy, const struct copy_cursor *cursor, const void *piece,
                    size_t size, struct copy_outlook *outlook, struct error *error);
