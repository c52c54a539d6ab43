cox_test(recording USES world)
