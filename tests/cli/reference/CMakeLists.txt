cox_system_test(reference)
