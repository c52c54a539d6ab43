cox_system_test(sim)
cox_system_test(shards)
cox_system_test(handling)
