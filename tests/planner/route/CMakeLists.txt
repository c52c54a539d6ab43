cox_test(random_routes USES route test_scenery)
cox_test(router USES route test_scenery)
cox_test(router_process USES route test_scenery)
cox_system_test(plan)
