cox_system_test(identify)
