cox_test(training USES training)
cox_test(unmarked_shoals USES training)
cox_system_test(train)
