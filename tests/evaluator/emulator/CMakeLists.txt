cox_test(equipment USES emulator nmea)
cox_system_test(boat)
cox_system_test(trial_day)
