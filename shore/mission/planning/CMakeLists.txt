cox_library(mission_planning
    SOURCES check.c check_draw.c site.c survey.c
    USES chart cli mission picture route)
