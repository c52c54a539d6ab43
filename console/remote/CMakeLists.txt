cox_library(console_remote
    SOURCES pull.c relay.c uplink.c
    USES console_access control print trial_log
    PACKAGES libcurl)
