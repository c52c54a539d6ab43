cox_library(cli_boat
    SOURCES by_hand.c display.c inspection.c unfitted.c
    USES client evolution policy)
