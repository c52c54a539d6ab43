/* Every name that a release has used and this one does not. Stored sets, parameter files, --set and
 * the control protocol are all read through this table. Never remove a row, and add new rows at
 * the end, because they apply in order. A value keeps its number, so a parameter whose meaning or
 * unit changes is retired, not renamed.
 *
 *     {"section.old", .new_name = "section.new"}                a renamed parameter
 *     {"section.name", .choice = "old", .new_choice = "new"}    a choice, and what replaces it
 *     {.name = "section.old"}                                   a retired parameter */
#include "common/params.h"

const struct param_rename params_renames[] = {
    {0},
};
