cox_library(world
    SOURCES fleet.c grade.c hull.c hull_build.c instruments.c lookout.c meeting.c radar.c sea.c traffic.c transponder.c world.c
    USES scenario chart)
