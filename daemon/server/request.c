#include "daemon/server/request.h"

bool request_unpack(const struct request *request, struct error *error, const char *format, ...)
{
    json_error_t fault;
    va_list arguments;
    va_start(arguments, format);
    const int result = json_vunpack_ex(request->message, &fault, 0, format, arguments);
    va_end(arguments);
    return result == 0 || error_input(error, "%s", fault.text);
}
