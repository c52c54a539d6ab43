cox_library(console_remote
    SOURCES uplink.c pull.c relay.c
    USES aboard console_access trial_log
    PACKAGES libcurl)
