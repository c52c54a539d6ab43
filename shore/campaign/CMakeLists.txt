cox_library(campaign
    SOURCES campaign.c outfit.c results.c sortie.c tally.c
    USES cli shard sim policy trial_log)
