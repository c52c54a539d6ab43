/* Whole files, and where the programs' own files are. */
#pragma once

#include <limits.h>
#include <stdio.h>

#include "common/error.h"

#define MEBIBYTE ((size_t)1 << 20)

/* The file's bytes and a closing NUL, for the caller to free. A longer file than `limit` is
 * refused. `size` may be NULL. */
char *file_read(const char *path, size_t limit, size_t *size, struct error *error);

/* Replaces the file durably: after a power cut it holds either the old bytes or the new. */
bool file_replace(const char *path, const void *bytes, size_t size, struct error *error);

/* The same without waiting for the disk: safe against a crash, and not against a power cut. */
bool file_replace_unsynced(const char *path, const void *bytes, size_t size, struct error *error);

/* Durably makes or removes an empty file, which needs no free block on the disk. */
bool file_set_marker(const char *path, bool present, struct error *error);

/* A stream for a result that the user has named a file for; or NULL. Finishing closes it, and is
 * false if anything could not be written. */
FILE *file_create(const char *path, struct error *error);
bool file_finish(FILE *stream, const char *path, struct error *error);

/* The path of `name` as seen from the folder that holds `file`. An absolute name stays as it is.
 * False if the result is too long. */
bool file_beside(char path[PATH_MAX], const char *file, const char *name);

/* Puts the working folder in front of a relative path, if the result fits. */
void file_make_absolute(char path[PATH_MAX]);

/* The path of another of our programs, and of a file shipped in config/. Both are found from the
 * running program, so they hold in a build tree and under any install prefix. */
void file_program_path(char path[PATH_MAX], const char *name);
void file_shipped_path(char path[PATH_MAX], const char *name);

/* The path of `name` in the user's home folder. */
void file_home_path(char path[PATH_MAX], const char *name);

/* Makes, for the user alone, each folder of the path that is followed by a slash. */
bool file_make_folders(const char *path, struct error *error);
