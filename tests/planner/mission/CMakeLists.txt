cox_test(coordinate USES mission)
cox_test(round_trip USES mission)
cox_system_test(missions)
cox_system_test(planning)
