#include "common/formats/params_file.h"

#include "common/text_file.h"

#define FILE_FORMAT "coxswain-parameters"
#define FILE_VERSION 1

json_t *params_file_to_json(const struct params *params, uint32_t version)
{
    return json_pack("{s:s, s:i, s:I, s:o}", "format", FILE_FORMAT, "version", FILE_VERSION, "set",
                     (json_int_t)version, "parameters", params_to_json(params));
}

bool params_file_read(const char *path, struct params *params, struct error *error)
{
    json_t *file = text_file_read_json(path, error);
    if (!file) {
        return false;
    }
    /* The results of `cox evolve` and `cox identify` hold their values under the same key. */
    const json_t *values = json_object_get(file, "parameters");
    const bool later = strcmp(json_text(file, "format"), FILE_FORMAT) == 0 &&
                       json_measure_at(file, "version") > FILE_VERSION;
    const bool read = later ? error_input(error, "it is from a later release of Coxswain")
                            : params_from_json(params, values ? values : file, error);
    json_decref(file);
    return read || error_context(error, "%s", path);
}
