cox_system_test(tune)
