cox_test(manoeuvres USES commission)
cox_system_test(commission)
