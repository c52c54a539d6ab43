cox_library(campaign
    SOURCES campaign.c gather.c result_table.c results.c scenario_run.c shard.c
    USES cli_boat sim
    PACKAGES libsodium)
