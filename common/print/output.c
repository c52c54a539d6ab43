#include "common/print/output.h"

#include "common/memory.h"

void output_json(json_t *object)
{
    /* Twelve digits hold a longitude to a tenth of a millimetre. */
    json_dumpf(memory_require(object), stdout, JSON_COMPACT | JSON_REAL_PRECISION(12));
    putchar('\n');
    json_decref(object);
}
