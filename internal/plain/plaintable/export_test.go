package plaintable

var Estimate = estimate
