cox_library(control SOURCES client.c lines.c local_socket.c protocol.c USES chart common)
