cox_library(server
    SOURCES baseline.c helm.c listener.c request.c server.c sets.c status.c
    USES control loop vetting)
