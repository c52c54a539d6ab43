cox_test(log USES trial_log)
cox_system_test(log_commands)
cox_system_test(log_merge)
