cox_library(server
    SOURCES baseline.c dispatch.c helm.c request.c server.c sets.c socket_file.c status.c
    USES control loop vetting)
