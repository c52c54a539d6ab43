cox_library(avoid
    SOURCES apf.c channel_run.c encounter.c futures.c kinematics.c meeting_cost.c menu.c pace.c plan.c rollout.c
        scorer.c
    USES chart route_line vessel common)
