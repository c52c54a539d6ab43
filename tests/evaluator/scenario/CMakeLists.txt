cox_test(scenario USES family)
