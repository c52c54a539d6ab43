cox_library(commands SOURCES reference.c tune.c USES cli reference tune)
cox_link(commands PUBLIC SOURCES calibrate.c decode.c USES imu transcript)
cox_link(commands PUBLIC
    SOURCES chart_import.c chart_preview.c mission_check.c mission_export.c mission_show.c
        mission_survey.c
    USES control import_options mission mission_planning)
cox_link(commands PUBLIC SOURCES policy.c train.c USES train training)
cox_link(commands PUBLIC SOURCES plan.c USES mission picture route)
cox_link(commands PUBLIC
    SOURCES check.c log.c manual.c orders.c replay.c status.c
    USES aboard inspection logged_track mission replay)
cox_link(commands PUBLIC SOURCES boat.c sim.c USES campaign emulation)
cox_link(commands PUBLIC SOURCES merge.c sweep.c USES campaign sweep)
cox_link(commands PUBLIC
    SOURCES evolve.c identify.c params_change.c params_read.c
    USES evolve identify)
cox_link(commands PUBLIC SOURCES report.c token.c USES console_commands review)
