cox_system_test(limits)
