cox_library(campaign
    SOURCES campaign.c gather.c result_table.c results.c encounter_list.c scenario_run.c shard.c
    USES policy print sim trial_log
    PACKAGES libsodium)
