cox_system_test(sim)
cox_system_test(shards)
