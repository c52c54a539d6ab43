cox_system_test(released)
