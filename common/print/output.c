#include "common/print/output.h"

void output_json(json_t *object)
{
    json_print_line(stdout, object);
}
