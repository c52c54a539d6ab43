cox_library(commands
    SOURCES boat.c calibrate.c chart_import.c chart_preview.c check.c commission.c console.c
        decode.c evolve.c identify.c log.c manual.c merge.c mission_check.c mission_export.c
        mission_show.c mission_survey.c orders.c params_change.c params_read.c plan.c policy.c
        port.c reference.c replay.c report.c sim.c status.c sweep.c token.c train.c tune.c
    USES cli_boat commission console_tokens emulation evolution_online import_options imu log_export
        mission reference review sweep training transcript tune)
