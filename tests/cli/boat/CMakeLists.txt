cox_system_test(inspection)
