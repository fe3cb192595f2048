package judge

import "slices"

// miswrittenRule names a fault by the field that the encoder writes wrongly, where the rule that
// was inferred from the inputs may be a coincidence: it is not that field's, and most cases with it pass.
// Only invalid streams count, since a valid one of changed data differs in fields that are not at fault.
// It returns "" if the inferred rule stands.
func miswrittenRule(inferred string, failures, passes []*observation) string {
	if c := (condition{rule: inferred}); c.count(failures) >= c.count(passes) && inferred != ruleRoundTrip {
		return ""
	}
	ownChoices := 0
	for _, o := range passes {
		if o.ownChoices {
			ownChoices++
		}
	}
	counts, commonest, withInferred := map[string]int{}, "", 0
	for _, o := range failures {
		place := o.nearby
		if 10*ownChoices > len(passes) { // the first difference may then be a harmless choice
			place = o.invalidAt
		}
		if len(o.invalidAt) == 0 || len(place) == 0 {
			continue
		}
		if counts[place[0]]++; counts[place[0]] > counts[commonest] {
			commonest = place[0]
		}
		if slices.Contains(place, inferred) {
			withInferred++
		}
	}
	if 2*counts[commonest] <= len(failures) || 2*withInferred >= counts[commonest] {
		return ""
	}
	return commonest
}
