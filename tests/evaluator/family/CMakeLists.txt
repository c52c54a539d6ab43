cox_test(harbour USES sim)
cox_system_test(scenes)
