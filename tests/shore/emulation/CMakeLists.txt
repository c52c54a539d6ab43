cox_system_test(boat)
cox_system_test(trial_day)
