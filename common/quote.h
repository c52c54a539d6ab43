/* Keeps other people's text harmless wherever it is written. */
#pragma once

#include <stdio.h>

/* Copies as many whole characters as fit. Control characters and bytes that are not UTF-8 become
 * '?', so the result is safe in a terminal and valid in JSON. `text` may be `buffer`. */
void quote_plain(char *buffer, size_t size, const char *text);

/* Prints the plain text as the content or attribute value of an XML or HTML element. */
void quote_markup(FILE *stream, const char *text);

/* The text as one word of a shell command, in quotes if it needs them. It is cut short to fit. */
void quote_shell(char *buffer, size_t size, const char *text);
