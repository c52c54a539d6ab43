cox_library(control SOURCES json_stream.c local_socket.c protocol.c USES chart)
